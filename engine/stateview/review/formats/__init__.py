"""The published JSON documents, as pydantic models. Import these late: pydantic takes a fifth of a second."""
