"""Computes the expressions by which writes fill fields, and views derive them."""
