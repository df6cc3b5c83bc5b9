"""Agents at work on tasks: rollouts, their rates, and the filters that use them."""
