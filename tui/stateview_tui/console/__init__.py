"""The console, which answers calls as they are typed."""
