"""The read calls by which an agent finds what decides a task."""
