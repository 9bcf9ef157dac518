"""How each dialect puts its calls and results on the wire."""
