"""Running a blueprint: rows, copy-on-write state, tool calls and seeding."""
