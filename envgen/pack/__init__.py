"""A pack on disk."""
