"""Makes learning obey the overrides that no stage weighs for itself."""
