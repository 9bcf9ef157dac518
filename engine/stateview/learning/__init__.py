"""Records become a model."""
