"""Many tasks: recipes, quotas and the rounds that fill them."""
