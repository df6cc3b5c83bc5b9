"""The user's words: values, mentions of rows, claims and whole messages."""

from envgen.templates import phrases

PHRASES = phrases(__file__)  # what users say besides the blueprint's own words
