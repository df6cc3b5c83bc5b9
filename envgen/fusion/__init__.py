"""Several blueprints, merged source to source into one."""
