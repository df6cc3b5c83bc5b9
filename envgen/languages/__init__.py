"""The language that a service is in: its phrases, its dates and amounts, and where words end."""
