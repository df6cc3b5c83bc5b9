"""The user who listens: what they hear, what they take as an answer, how they speak."""
