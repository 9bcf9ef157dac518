"""Computes the formulas by which writes fill fields, and views derive them."""
