"""GraphQL and RPC exchanges become plain calls, and plain answers take the caller's shape again."""
