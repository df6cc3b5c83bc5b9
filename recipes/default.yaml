# The mix that `envgen generate` makes unless told otherwise. Any other recipe gives only the
# settings in which it differs from this one.

lengths: {1: 20, 2: 22, 3: 20, 4: 14, 5: 9, 6: 6, 7: 5, 8: 4}  # weights, by requests in a task
depths: {0: 10, 1: 35, 2: 55}  # weights: mention rows by id, directly, or through other rows

declined: 0.22     # share of requests that the policy refuses, wholly or in part
nothing_to_do: 0.15  # the most of a request's uses that ask for what is already so, or impossible
impostors: 0.06    # share of tasks drawn with a caller whose proof is wrong, if a rule verifies any
problems: 0.55     # share of tasks with a choice, an investigation, a plan or a duty
size: [6, 20]      # the least and the most rows that a problem's setup is asked to plant
interacting: 0.45  # share of tasks with several requests in which one changes a later one
close_calls: 0.25  # share of tasks built around a rule's limit or its exemption
twins: 0.35        # share of those that also get a twin with the opposite outcome
look_alikes: 0.2   # share of tasks that get a look-alike planted, where a target has none
claims: 0.1        # share of requests with a claim, false half the time, about a deciding fact
variants: 0.02     # share of tasks that also get an easier and a harder variant
test: 0.15         # share of users whose tasks are the test split
articles: 150      # in the handbook; each rule has at least one, so 0 gives just the rules

caps:              # the most tasks, as a share, that may have
  request: 0.28    #   any one request
  blind: 0.035     #   an outcome that can be reached with no look-up
  guessable: 0.08  #   an answer such as 0, [] or the usual one
  telltale: 0.08   #   a request that is nearly always declined, and under the same rule
  revealed: 0.12   #   a decline that an enforced rule's error gives away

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
