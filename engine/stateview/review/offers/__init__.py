"""The overrides that are worth offering, by what they are about. Each list has the likeliest first."""
