"""From the examples of a write to the operation that repeats them."""
