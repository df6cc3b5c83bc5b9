"""From a description to a blueprint, by way of a model. The prompts are files in prompts/."""
