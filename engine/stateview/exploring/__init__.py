"""Getting evidence from the live application: recording a browser, and asking what a capture leaves open."""
