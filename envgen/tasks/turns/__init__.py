"""How a conversation delivers a task."""
