"""Marks and overrides on disk, comparison, the report and the published document."""
