"""Running one function over many inputs, on several cores or on Ray."""
