# Short tasks with plain mentions and no traps, for small models and warm-up.
depth: 3
