"""Records become tools."""
