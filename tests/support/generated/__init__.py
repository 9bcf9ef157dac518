"""Random APIs, composed from independent choices."""
