"""The model client: retries, cache, budget, batch files."""
