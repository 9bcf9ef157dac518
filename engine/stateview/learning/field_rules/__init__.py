"""Finds the expressions that give fields their values, from recorded examples."""
