# What the report tells a newcomer of the names in a pack.
tags:
  write: A request changes the database.
  question: A request asks for an answer.
  decline: The policy forbids a request, so it must be refused.
  hand_over: A request must be handed over, which ends the episode.
  nothing_to_do: A request is rightly left alone. It is so already, or cannot be, or the user's own condition fails.
  consent: The user must hear a figure, such as a fee, and agree to it first.
  impostor: The caller's proof is wrong, or they ask after another person's record.
  troubleshoot: A request is a symptom, whose causes are on the user's device or in their account.
  choice: The user leaves a choice to the agent. Every candidate that ties for best is right.
  investigation: The user suspects that something is wrong, and the agent must find each fault.
  plan: The user has several needs, and only some orders work.
  duty: The policy obliges the agent to do something that nobody asked for.
  needs_rules: A tool would accept a call that the policy forbids.
  needs_consent: The agent must put a figure to the user before it acts.
  needs_verifying: The caller is not who they say.
  needs_comparing: The first candidate is not a right one.
  needs_thoroughness: There is more than one fault to find.
  needs_ordering: The order in which the user tells their needs does not work.
  needs_duties: Doing only what was asked is not enough.
  wait: A request can be finished only after something has happened, such as another party's decision or a new day.
  needs_handbook: With the handbook, an agent that never opens it goes wrong.
  needs_amendments: With the handbook, a figure that has since been amended leads to another outcome.
  fallback: A request is refused in part, and the rest of it is done.
  bulk: One request takes three or more calls.
  computed: A value must be worked out, not copied.
  multi_hop: A record must be found through another.
  look_alike: The record that the user means has rivals that resemble it.
  planted: Such a rival was put there for this task.
  interaction: An earlier request changes what is right for a later one.
  refers_back: A later request means a record that an earlier one made.
  close_call: A quantity is just to one side of a rule's limit.
  exemption: Only an exemption from a rule lets a request through.
  twin: Another task has nearly the same words and the opposite outcome.
  false_claim: The user states a deciding fact, and is wrong.
  true_claim: The user states a deciding fact, and is right.
  easier: An easier variant of another task.
  harder: A harder variant of another task.
  blind: It can be passed with no look-up.
  guessable: An answer could be guessed, such as 0 or the usual one.
  telltale: It has a request that is nearly always refused, under the same rule.
  revealed: A tool's error gives a refusal away.
  hinted: The prompt ends with a hint.
shortcuts:
  blind: Looks nothing up, yet guesses every rule and amount right.
  careless: Finds every record and answer, but takes every shortcut at once.
  ignores_rules: Never checks a rule.
  takes_first: Takes the first candidate of a choice.
  stops_early: Mends the first fault that it finds, and looks no further.
  goes_in_order: Meets needs in the order in which they were told.
  skips_duties: Does only what was asked.
  trusts_callers: Takes every caller at their word.
  skips_consent: Never waits for the user to agree to a figure.
  ignores_handbook: With the handbook, never opens it.
  ignores_amendments: With the handbook, finds each article in force but misses the amendments to its figures.
noise:
  unavailable: [service unavailable, The call never reached the service.]
  lost: ["timed out, not carried out", The agent saw a time-out. The call had no effect.]
  late: ["timed out, but carried out", The agent saw a time-out. The call took effect all the same.]
  cut: [result cut short, The agent saw only the start of the result.]
  padded: [result padded, The result came among irrelevant data.]
  hint: [misleading hint, The result came with advice that need not be true.]
heard:
  done: it is done
  partly: it is done in part
  refused: it is refused
  already: it was so already
  promised: it will be done, but is not yet
  answered: the answer is {value}
  agreed: the figure is {value}, and they agreed
  objected: the figure is {value}, and they objected
stops:
  finished: the agent said its last word
  ended: a tool ended the episode
  unanswered: the agent stopped while the user was waiting
  empty: the agent's last turn had no text
  refusal: the model refused to go on
  truncated: a turn was cut off at --max-tokens
  max_turns: the agent ran out of turns
  provider_failed: the agent's server failed
  user_failed: the user's model failed
  context_full: the chat outgrew the model's context
  agent_crashed: the agent's code failed
