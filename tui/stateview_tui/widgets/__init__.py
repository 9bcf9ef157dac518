"""The widgets that every screen draws with. They draw only the lines in view."""
