"""What was learned, as frozen data."""
