"""What a console shows and remembers, worked out without a terminal."""
