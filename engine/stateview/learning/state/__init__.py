"""Types, their identities and bounds, and the merged entities."""
