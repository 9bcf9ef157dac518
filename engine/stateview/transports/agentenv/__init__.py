"""An AgentEnv environment: MCP over HTTP, the card, the data plane, and a bundle that runs them."""
