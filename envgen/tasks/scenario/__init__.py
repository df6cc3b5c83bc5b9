"""A task's setup: changes to the world that make a request a close call or plant a rival."""
