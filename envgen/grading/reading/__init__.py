"""Reading typed values out of an agent's words. Only what has one reading is read."""
