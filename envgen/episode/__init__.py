"""The agent's side of a task."""
