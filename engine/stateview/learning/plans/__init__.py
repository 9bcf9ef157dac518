"""A render plan for each read tool, checked against its recordings."""
