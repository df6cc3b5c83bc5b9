"""Stateful tool environments and verifiable tasks for training agents."""

__version__ = "0.1.0"
