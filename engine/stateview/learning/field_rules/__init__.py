"""Finds the expression that gives each field in some examples."""
