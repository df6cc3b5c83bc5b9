"""`envgen check`: what running a blueprint shows to be wrong with it."""
