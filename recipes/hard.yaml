# Long tasks full of interactions, close calls, look-alikes and false claims.
lengths: {3: 10, 4: 15, 5: 20, 6: 20, 7: 20, 8: 15}
depths: {1: 15, 2: 85}
declined: 0.27
problems: 0.9
size: [20, 60]
interacting: 0.8
close_calls: 0.6
look_alikes: 0.5
claims: 0.25
variants: 0
caps: {request: 0.5, guessable: 0.15, telltale: 0.1, revealed: 0.25}
