"""What each recorded write was seen to do."""
