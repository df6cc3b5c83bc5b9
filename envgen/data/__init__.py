"""Filling a world from the user's own files."""
