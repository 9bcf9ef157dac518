"""Exact JSON: parsing, equality, pointers, differences and clocks."""
