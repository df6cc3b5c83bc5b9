# Long tasks full of problems, interactions, close calls, look-alikes and false claims.
depth: 8
