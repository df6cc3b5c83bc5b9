"""Checks of any pack, from outside: its files, `envgen.load`, and its service over MCP."""
