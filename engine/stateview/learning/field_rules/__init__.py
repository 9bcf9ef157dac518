"""Finds the formula that gives each field in some examples."""
