"""From bytes on disk to HAR entries, a few at a time."""
