# Words that several parts use, and those by which a language other than English is heard.
and: " and "
or: " or "
thing: item  # a row whose entity has no label
policy: Policy  # the heading over the rules

# Literal phrases, looked for in one sentence at a time. English itself is heard by the patterns
# of episode/user/listening/phrases.yaml, so these show a translator what each cue is for.
cues:
  courtesy: [anything else, any other questions, how can i help]
  asks: [please tell me, please provide, let me know, i need]
  offers: [would you like, do you want, shall i]
  confirms: [go ahead, proceed, do you agree, is that ok]
  identity: [who, name, email, date of birth, customer number]
  proving: [verify, for security, prove]
  done: [done, completed, successfully, taken care of, gone through, has been changed]
  claims_done: [is done, all done, has been completed]
  refuses: [i can't do, i cannot do, i'm not able to do, is not possible, is not allowed]
  fell_short: [couldn't do, wasn't able to do]
  left_alone: [left it as it is, left things as they are, left it unchanged]
  needless: [nothing to correct, no change is needed]
  for_now: [yet, until, unless, without, first, if]
  later: [wait, not yet, until, later, tomorrow, once, as soon as]
  open: [how, what]
  signed: [overdrawn, negative, below zero]
  trouble: [unavailable, timed out, error, try again]
  doubts: [not, can't, cannot, couldn't, wasn't, haven't, unfortunately, failed]
  pending: [i will, i'll, one moment, not yet]
  relents: [exception, all right, just this once]
  everything: [everything, all your requests]
  already: [already]
  corrects: [correction, i was wrong, my mistake]
  "yes": ["yes"]
  "no": ["no"]
  wavers: [yes and no, maybe, perhaps, not sure]
  alternatives: [if, unless, otherwise, or, instead]

# The language's words for each of these.
meanings:
  not: [not, never, except, cannot]
  or: [or]
  none: [none, nothing, nobody]
  maybe: [maybe, about, roughly]
  than: [more than, less than, at least, at most]
  each: [each, per]
  free: [free]
  thousand: [hundred, thousand, million]
  minus: [minus]
  "yes": ["yes"]
  yesterday: [yesterday]
  today: [today]
  tomorrow: [tomorrow]
  hour: [o'clock]  # after the hour of a time
  minute: []  # after its minutes
  example: [for example, e.g., such as, format]  # beside an id that is not a real one
  is: [it is, that is]  # around an answer that is given alone
  bids: [please, could you, can you]  # asks the user to do something on their device
  forbids: [don't, do not, no need, if, unless, next time]  # makes that no plain request
