"""A model, a state and a call give an answer."""
