"""The policy as articles that an agent must search for, among others that do not apply."""
