# The mix that `envgen generate` makes unless told otherwise. Any other recipe gives only the
# settings in which it differs from this one.

depth: 5           # from 0 to 10; it gives all the settings that dial/depth.yaml explains

nothing_to_do: 0.15  # the most of a request's uses that ask for what is already so, or impossible
impostors: 0.06    # share of tasks drawn with a caller whose proof is wrong, if a rule verifies any
twins: 0.35        # share of close calls that also get a twin with the opposite outcome
test: 0.15         # share of users whose tasks are the test split

conversation:      # how a scripted user tells a task: shares of the cases that allow each move
  withheld: 0.3    #   a request lacks a detail until the agent asks
  corrected: 0.2   #   a change of mind within a message
  revised: 0.5     #   a change of mind once the request is done
  events: 0.6      #   the task's setup happens between two turns

floors: {}         # the least share of tasks with a tag, such as {plan: 0.2, needs_duties: 0.3}
requests: {}       # weights by request name; 1 if not given, and 0 leaves a request out
rules: {}          # weights by rule id, for declines and close calls

design:            # the least that --describe asks for
  entities: 8
  tools: 18
  rules: 10
  requests: 15
  library: false   # whether to insist on four problems of three kinds, six wordings, and mypy

curriculum:        # for `envgen rollout --noise auto`
  levels: [0.2, 0.4, 0.6, 0.8, 1.0]
  gap: 0.05        # the next level comes once the noisy pass rate is this close to the clean one
  window: 40       # tasks played, clean and noisy, between two such checks

filter:            # for `envgen filter`
  band: [0.1, 0.9] # the pass rates to keep
  samples: 16      # the most rollouts for a task
  judges: 3        # votes on clarity
  top: 1.0         # the share of the tasks in the band to keep, the best by topology
  hints: false     # whether to try hints on tasks that are never solved

export: []         # for `envgen export --recipe`: shares of the rows, each with options of an episode,
                   # such as [{share: 3, spoken: true, noise: 0.3}, {share: 1}]
