"""Making tasks: mentions, look-ups, composition and the audit."""
