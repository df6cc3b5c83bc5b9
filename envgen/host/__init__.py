"""The many-episode HTTP and MCP server, and its client."""
