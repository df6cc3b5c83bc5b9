"""Datasets and trainer adapters."""
