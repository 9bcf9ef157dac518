"""HTTP and MCP. Both act only through a workspace."""
