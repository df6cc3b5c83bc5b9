# Short tasks with plain mentions and no traps, for small models and warm-up.
lengths: {1: 60, 2: 30, 3: 10}
depths: {0: 30, 1: 60, 2: 10}
declined: 0.15
problems: 0.1
size: [3, 5]
interacting: 0.1
close_calls: 0
look_alikes: 0
claims: 0
variants: 0
