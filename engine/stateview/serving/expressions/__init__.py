"""Computes the expressions by which writes set fields, views show them, and envelopes are built."""
