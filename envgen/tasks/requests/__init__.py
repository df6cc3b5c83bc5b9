"""Running a request: its draws, its handling, and whether it fits with others."""
