"""The tools described for other programs: as OpenAPI, and for agents."""
