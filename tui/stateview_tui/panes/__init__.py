"""The panes: each is a list beside the detail of its selected row."""
