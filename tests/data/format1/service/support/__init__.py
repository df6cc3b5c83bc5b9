"""What models.py and server.py stand on. It is the same in every emitted service."""
