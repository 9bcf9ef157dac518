"""Envelopes, headers, projections and expansions."""
