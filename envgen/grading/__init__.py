"""The task record, changes and the reward."""
