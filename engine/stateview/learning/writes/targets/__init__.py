"""What each write tool writes to."""
