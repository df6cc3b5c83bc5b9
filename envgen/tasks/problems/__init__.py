"""Requests that state a need: choices, investigations, plans and duties."""
