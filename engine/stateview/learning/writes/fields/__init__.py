"""Finds the rule by which a write fills each field."""
