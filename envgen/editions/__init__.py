"""Another blueprint from the same one, with other numbers, names, ids and layout."""
