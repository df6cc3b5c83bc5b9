"""The standalone SQLModel and FastMCP service of a pack."""
