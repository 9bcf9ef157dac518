"""The state as MCP tools. Importing `server` needs the `mcp` extra."""
