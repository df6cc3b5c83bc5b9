"""The user's words: values, mentions of rows, claims and whole messages."""
