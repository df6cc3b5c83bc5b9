"""Playing right and wrong variants of a task, to check its reward."""
