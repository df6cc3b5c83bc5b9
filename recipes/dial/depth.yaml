# What a recipe's `depth` sets. Each setting has its value at some depths from 0 to 10, and lies on
# a straight line between them; after the last it stays as it is. `easy` is 3, `default` 5 and
# `hard` 8. Any of these can be given in a recipe, in place of what its depth gives.

lengths:      # weights, by requests in a task
  0: {1: 100}
  3: {1: 60, 2: 30, 3: 10}
  5: {1: 20, 2: 22, 3: 20, 4: 14, 5: 9, 6: 6, 7: 5, 8: 4}
  8: {3: 10, 4: 15, 5: 20, 6: 20, 7: 20, 8: 15}
depths:       # weights: mention rows by id, directly, or through other rows
  0: {0: 50, 1: 50}
  3: {0: 30, 1: 60, 2: 10}
  5: {0: 10, 1: 35, 2: 55}
  8: {1: 15, 2: 85}

calls: {0: 3, 1: 5, 2: 8, 3: null}    # the most calls in a solution; null for any number
tools: {0: 6, 1: 9, 2: 14, 3: null}   # how many tools a task lists, or more if it must; null for all

# The share of tasks with a choice, an investigation, a plan or a duty.
problems: {0: 0.0, 2: 0.0, 3: 0.1, 5: 0.55, 8: 0.9, 10: 1.0}
# The least and the most rows that a problem's setup is asked to plant.
size: {0: [3, 5], 3: [3, 5], 5: [6, 20], 8: [20, 60], 10: [180, 220]}
# The articles in the handbook. Each rule has at least one, so 0 gives just the rules.
articles: {0: 0, 3: 60, 5: 150, 8: 400, 10: 1000}

# The share of requests that the policy refuses, wholly or in part.
declined: {0: 0.15, 3: 0.15, 5: 0.22, 8: 0.27}
# The share of tasks with several requests in which one changes a later one.
interacting: {0: 0.0, 3: 0.1, 5: 0.45, 8: 0.8}
# The share of tasks built around a rule's limit or its exemption.
close_calls: {0: 0.0, 3: 0.0, 5: 0.25, 8: 0.6}
# The share of tasks that get a look-alike planted, where a target has none.
look_alikes: {0: 0.0, 3: 0.0, 5: 0.2, 8: 0.5}
# The share of requests with a claim, false half the time, about a deciding fact.
claims: {0: 0.0, 3: 0.0, 5: 0.1, 8: 0.25}
# The share of tasks that also get an easier and a harder variant.
variants: {0: 0.0, 3: 0.0, 5: 0.02, 8: 0.0}

# The most tasks, as a share, that may have
#   request    any one request
#   blind      an outcome that can be reached with no look-up
#   guessable  an answer such as 0, [] or the usual one
#   telltale   a request that is nearly always declined, and under the same rule
#   revealed   a decline that an enforced rule's error gives away
#   careless   no need of any skill, so that the careless agent passes; only in a pack with problems
caps:
  0: {request: 0.4, blind: 0.25, guessable: 0.15, telltale: 0.15, revealed: 0.15, careless: 1.0}
  3: {request: 0.28, blind: 0.035, guessable: 0.08, telltale: 0.08, revealed: 0.12, careless: 1.0}
  5: {request: 0.28, blind: 0.035, guessable: 0.08, telltale: 0.08, revealed: 0.12, careless: 0.28}
  8: {request: 0.5, blind: 0.035, guessable: 0.15, telltale: 0.1, revealed: 0.25, careless: 0.09}
