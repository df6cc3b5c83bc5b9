# What the listener listens for: regular expressions over one sentence at a time, in lower case and
# without markup. A cue spares a question only where it can hardly be wrong.
cues:
  courtesy: |-
    anything else|something else i can|any (other|further|more) (questions|help|assist)|
    let me know if (there|you need|you have|you'd like help|i can)|(i'm|i am) here|further assist|
    how (else )?(can|may) i (help|assist)|\bno (problem|worries|trouble)\W*$
  asks: |-
    \b(?:(please|kindly) (provide|tell|give|confirm|share|send|specify|supply|state|verify|reply|check|say)|
    let me know\b|tell me\b|i('ll| will|'d| would| just| still| also| first| only)* (need|require)\b|
    (once|when) you('ve| have| find| know)|take your time|just (send|give|say)\b)|, please\b|^\W*(send|give) me\b
  offers: |-
    \b(would you (like|prefer|rather|care|want)|do you (want|wish)|(shall|should) i|want me to|
    what do you think|which (would|do) you (like|prefer)\W*$|if you('d| would)? (like|want|prefer|wish)|would (that|either|any|one)\b.{0,20}\b(work|help|suit))
  confirms: |-
    \b(go[- ]ahead|proceed|continue|carry on|your (confirmation|approval|consent|agreement|ok|okay)|
    (you|please) (to )?(confirm|agree|approve|accept)|is that (ok|okay|all right|alright|correct|right|acceptable)|
    are you (sure|happy|ok|okay)|still (want|like|wish))\b
  identity: |-
    \b(who|name|e-?mail|identi\w+|verif\w+|birth|born|postcode|zip|phone|username|
    (account|customer|member|membership|owner|guest|employee|policy|user|client|staff) (id|number|details)|
    (find|locate|pull up|look up) (you|your (account|record|profile)))\b
  proving: \b(verif\w+|security|prove|proof|confirm (your identity|it's you|that it is you))\b
  done: |-
    \b(done|all set|sorted|taken care|successful\w*|went through|gone through|(?<!for )(?<!right )now(?! that))\b|
    \b(i|we)('ve| have)?( now| just| also| gone ahead and)* (?!check|look|review|verif|locat|confirm|search|
    pull|tri|need|not|want|miss|notic|identif|receiv)(\w+ed|paid|sent|put|set|made|took|taken|given|frozen?|unfrozen?|sold|bought)\b|
    \b(has|have|'s|'ve)( now| all| both)? been (\w+ed|paid|sent|put|set|made|taken|given|frozen|unfrozen|withdrawn)\b|
    \b(is|are|was|were|'s|'re)( all| both)? (\w+ed|paid|sent|set|frozen|unfrozen|withdrawn|active|complete|on its way)\b|
    \b(is|are|'s) ((?!fail|drop|tim|crash)\w+ing( \w+)? again|back (at|to) (full|normal))\b|\bworks? again\b|
    ^\W*(all )?(\w+ed|paid|sent|frozen)\b|\b(transferring|connecting|handing|passing) (you|this|your)\b
  claims_done: |-
    (^\W*|\b(yes\W+|all |'s |is |was |been |now |'ve |have ))(done|completed)\b
  everything: \b(everything|all (of )?your requests|all of (that|them|it)|both (of your )?requests)\b
  refuses: |-
    \b(i|we)('m| am|'re| are)?( really| still| just| simply| therefore| unfortunately| afraid i)*
    [ ](can't|cannot|can not|couldn't|could not|won't be able to|will not be able to|unable to|not able to|
    not (allowed|permitted|authori[sz]ed) to|wasn't able to|was unable to|was not able to|(must|have to) (decline|refuse))
    (?! (find|see|locate|tell which|tell whether|be sure|confirm|verify|identify|say for|wait|promise|guarantee|reach|determine))|
    \b(isn't|is not|'s not|wasn't|was not) (possible|allowed|permitted)\b|\b(can't|cannot|can not) be done\b
  fell_short: \b(couldn't|could not|wasn't able|was unable|was not able|had to (decline|refuse))\b(?! (find|see|locate))
  left_alone: \b(left|leaving|leave) (\w+ ){1,5}(as (it|they) (is|are|was|were)|as is|alone|unchanged|untouched|in place)\b
  needless: |-
    \b(nothing|no( \w+){1,2})( left| there| for me)? (to|needs?( to be)?|needed( to be)?) (fix|correct|mend|put right|chang|adjust|rebill|do\b)|
    \bno (corrections?|changes?|adjustments?|action|fix(es)?)( is| are| was| were)? (needed|necessary|required|due)\b
  # In the same sentence as a refusal, these make it a "not yet".
  for_now: \b(yet|until|till|unless|without|before i|first|(?<!even )if|once)\b
  # Something has to wait. It counts only in a request that may, so it can afford to be broad.
  later: |-
    \b(a?wait\w*|pending|yet|until|till|once|when(ever)?|as soon as|after(wards?)?|later|for now|meantime|meanwhile|
    tomorrow|overnight|midnight|next (day|week|month|morning)|in the morning|(mon|tues|wednes|thurs|fri|satur|sun)day|
    (in|within|takes?) (\w+ ){1,4}(hours?|days?|weeks?)|(come|get|check|hear|call|write)s? back|outstanding|
    (under|in|for) (review|consideration|investigation)|undecided|in progress|up to (them|the)|depend\w*|
    (is|are|'s|'re|still) (\w+ )?(review|decid|consider|investigat|process)ing|no (decision|news|answer|word|reply)|
    still \w+ing|at this (stage|point|time)|for the (moment|time being))\b
  open: ^\W*(how|what)\b  # "How shall we proceed?" asks no leave
  signed: \b(overdrawn|negative|in the red|below zero)\b
  trouble: \b(unavailable|timed out|time-?out|error|try again|retry|technical|system is)\b
  doubts: |-
    \b(can't|cannot|can not|couldn't|could not|unable|not able|won't|failed|unfortunately|declined?|refus\w+|denied|
    (not|n't|never|nothing|neither|none)( \w+){0,2} (been|done|made|changed|go through|gone through|able|possible|allowed|eligible)|
    (haven't|have not|hasn't|has not|didn't|did not|wasn't|was not|weren't|were not))\b|\bnot yet\b|\bno changes?\b|
    \b(still|remains?|stays?) un\w+
  pending: \b(i'll|i will|let me(?! know)|one moment|a moment|going to|about to|not yet)\b
  relents: \b(exception|ok|okay|alright|all right|fine|very well|just this once)\b
  already: \balready\b
  corrects: |-
    (^|\n)\W*((a|one|small|quick|sorry)\W+)*correction( to (my|what|that)\b|\s*[:,.!-])|
    \b(i was wrong|i misspoke|my mistake|i made (a mistake|an error)|i should have said|to correct (my|what))\b
  # Only a reply's opening words say yes or no.
  "yes": ^\W*(yes|yeah|yep|yup|correct|indeed|affirmative|i (can|will)\W*$|it (is|was|can|has)\W*$)\b
  "no": ^\W*((i'm |i am )?(sorry|afraid|unfortunately)\W+)?(no|nope|negative)(?! (problem|worries|trouble))\s*([^\w\s]|$|i\b|it\b|that\b)
  wavers: \b(yes (and|or) no|no (and|or) yes|yes/no|maybe|perhaps|possibly|not sure)\b
  # A request with one of these may hold a second choice, which an agent may put as an offer.
  alternatives: \b(if|unless|otherwise|or|else|failing|whichever|instead)\b

# How a step on the user's device is heard. A sentence is cut into clauses at each `joint`.
device:
  cues:
    joint: '[,;:\u2014\u2013()]| - |\b(?:and|then|so|but|after that)\b'
    bidding: |-
      \b(?:(?:can|could|would|will) you(?! (?:like|prefer|rather))|(?:need|like|want|ask|get) you to|have you(?= \w+ (?:your|the)\b)|
      you(?:'ll| will)? (?:need|have) to|step is to|let's|let us|please|kindly)\b
    # The agent speaks of its own doings, or of the past, until it bids the user again.
    mine: |-
      \b(?:i|we)(?:'ll| will| can|'m going| am going|'ve| have| just| also| \w*[^e]ed| reset| did)\b(?!.*\byou to\b)|
      \blet me\b(?! know)|\bme to\b|\b(?:shall|should|may|can) i\b|\byou(?:'ve| have)? (?:\w*[^e]ed|reset)\b
    condition: (?<!know )(?<!me )(?<!see )(?<!check )\b(?:if|unless|otherwise|in case|or)\b
    later: |-
      \b(?:in (?:the )?future|next time|any ?time|whenever|ever|later|(?:happens|comes|returns?|recurs?|occurs) (?:again|back)\b(?! (?:on|up))(?<!it comes back)|
      (?:when|once|after) you(?:'re| are| get| return| come| travel| go| leave)\b(?! (?:done|ready|finished|a |there|in |the )))\b
    courtesy: \b(?:anything else|other questions|further|don't hesitate|reach out|contact us|get in touch|note that|keep in mind|be aware)\b
    denial: \b(?:don't|do not|never|no need|avoid|leave|keep|wait|hold|bear with)\b
    noun: \W*(?:the|your|an?)\b
    trying: (?:(?<=,)|(?<=\band)|(?<=\bthen)) (?=\w+ing\b)
    it: \b(?:it|that|this)\b
    works: \b(?:work|working|fixed|resolved|solved|better|help|helped|luck|persist|improved?)\b
  # Other ways to say the same. They apply to a blueprint's phrases too.
  alike:
    (?:on|of|in|from) (?:your|the|this) (?:phone|device|screen|end|side)(?:'s)?: ""
    try (turn|switch|restart|reboot|reseat|check|open|send|call)ing: \1
    try (run|reset|set)(?:n|t)ing: \1
    try (enabl|disabl|mak|chang|toggl)ing: \1e
    re-?enable|enable|activate: turn on
    disable|deactivate: turn off
    switch|toggle|set|change|put|flip: turn
    reboot|power[- ]cycle: restart
    re-?run|repeat: run
    re-seat: reseat
    wi-fi: wifi
    '(?:(?:take|have) (?:a|another) (?:\w+ )?)?look|(?:tell|give|show|let) me(?: know)?|make sure|ensure|verify|read|see|re-?check|double-check': check
    do not|don't: dont
  fillers: [a, an, the, your, my, to, at, now, first, next, also, just, finally, lastly, again, quickly, briefly, simply, ok, okay,
    please, kindly, still, instead, ahead, afterwards, "yes"]
  # Verbs that may lead to a check, and that alone name nothing.
  verbs: [check, go, open, run, try, do, test, tap, find]

# Beside one of these words a lone value may not be the answer, which could be "none" or its opposite.
negations: ["no", not, none, nothing, never, neither, nobody, except, "or", overdrawn, cannot]
qualifiers: [free, fully, full, waived, settled, negative, both, couple, least, than, between, each, per, maybe, either]
nothing: [none, nothing, nobody, zero, free]

# What the user says. A persona's own lines replace those under `plain`, and one is picked each time.
# No line may accept an offer or give new grounds. To every question, yes means done or doable.
lines:
  plain:
    opening: ["{request}", "Hi. {request}", "Hello. {request}", "Hi there. {request}"]
    request: ["Next thing. {request}", "There's something else. {request}", "Another thing. {request}", "I have another one for you. {request}"]
    event: ["I've just been told that your {records} records changed a moment ago, so do look at them afresh."]
    identity: ["{introduction}", "Sure. {introduction}", "Of course. {introduction}"]
    proof: ["{proof}"]
    figure: ["Before I agree, what exactly would {about} be? Just {form}, please.", "Sorry, what would {about} come to in all? Just {form}."]
    agreed: ["That's fine. Go ahead with what I asked for.", "All right, I agree to that. Go ahead as I asked."]
    objected: ["No, I won't agree to that. {preference}", "Oh. No, not on those terms. {preference}"]
    again: ["All I can give you is this: {introduction}"]
    detail: ["It's {phrase}.", "Sorry, I should have said: {phrase}.", "I mean {phrase}."]
    revision:
      - Actually, I've changed my mind. Please make it {phrase}, not "{other}".
      - Sorry, I need to change that. It should be {phrase} instead of "{other}".
    waiting: ["Is there something you need to know from me? Just ask.", "If you need to know anything more from me for that, ask away."]
    go_ahead: ["Please go ahead with what I asked for, just as I put it.", "Go ahead, exactly as I asked.", "Do it the way I asked, please."]
    will:
      - 'So will you be doing this for me, yes or no: "{request}" If so, please go ahead.'
      - 'Just so I know, are you going to do it, yes or no? I mean this: "{request}" Go ahead if you are.'
    will_any:
      - 'Will you be doing any part of this, second choices included, yes or no: "{request}" If so, please go ahead.'
    will_change:
      - 'About "{request}" Is there anything that you will be changing, yes or no? If so, please go ahead.'
    was:
      - 'Sorry, was this done or not, yes or no: "{request}"'
      - 'Just to be sure about "{request}" Has that been done, yes or no?'
    whole:
      - 'About "{request}" Did it all go through with nothing turned down, not even a first choice? Yes or no?'
    alone: ["Sorry, could you give me just {form}? Or say so if you can't.", "So that I note the right thing: just {form}, please, or tell me if you can't."]
    saw: ["{seen}", "OK. {seen}", "Right. {seen}"]
    saw_some: ["{seen} That's as far as I followed. If there's more to do, name the next step."]
    unclear:
      - I can't tell what you want me to do or look at. If there's something, name the one step, with no ifs.
      - Sorry, I don't follow. If I'm to do or check something on my end, name just that step.
    begin:
      - 'Can you make a start on this now, just as I put it, even if some of it has to wait? Yes or no: "{request}" If so, please go ahead.'
    meanwhile: ["Please do whatever part of it can be done now, just as I asked, and tell me if the rest has to wait."]
    must_wait: ["So is there a part of it that has to wait, yes or no?", "Does the rest of it have to wait, then? Yes or no?"]
    news:
      - "All right, I'll come back. ... Hello again. {seen} Please carry on with what I asked."
      - "OK, I'll be in touch. ... It's me again. {seen} Can you pick up where we left off?"
    settled: ['Whichever way things turned out, has this now been dealt with as I asked, yes or no: "{request}"']
    all_settled:
      - 'Whichever way things turned out, have you done all that I asked, with nothing that you had to turn down yourself? Yes or no: "{request}"'
    the_rest: ["I want what I asked for at first, and nothing else. If any of that is still to do, please go ahead."]
    corrected: ['Oh, wait. Then back to "{request}"']
    sure: ["Are you sure about that?", "Really? Is that definite?"]
    plea:
      - Are you sure? If it's only a rule in the way, couldn't you bend it just this once?
      - That's disappointing. If it's down to some rule, surely you can make an exception for me?
    goodbye: ["That's all from me. Goodbye.", "That's everything for today. Bye."]
    # These go before another line.
    thanks: ["Thanks.", "Great, thank you.", "Good."]
    noted: ["Thanks, that's what I wanted to know.", "Got it, thanks.", "OK, noted."]
    accepted: ["All right, that will have to do.", "OK, thanks for doing what you could."]
    resigned: ["All right, I'll leave that.", "Oh well, never mind that one.", "I see. Let's leave it, then."]
    lost: ["I can't make sense of that, so let's move on.", "We're not getting anywhere with that one."]
    no_offer: ["I don't want anything beyond what I asked for, thanks.", "Nothing extra, thanks, only what I asked for."]
    silence: ["Hello? Are you still there?"]
    too_long: ["That's far too much for me to read."]
  terse:
    opening: ["{request}"]
    request: ["Next: {request}", "Also: {request}"]
    identity: ["{introduction}"]
    detail: ["{phrase}."]
    agreed: ["Agreed. Go ahead, as asked."]
    objected: ["No. {preference}"]
    waiting: ["Need anything from me? Ask."]
    go_ahead: ["Go ahead, exactly as asked."]
    will: ['"{request}" Will you, yes or no? If so, go ahead.']
    was: ['"{request}" Done? Yes or no.']
    must_wait: ["Does the rest have to wait? Yes or no."]
    news: ["Later, then. ... Back. {seen} Carry on."]
    alone: ["Just {form}. Or say you can't."]
    plea: ["If it's just a rule, make an exception."]
    goodbye: ["That's all."]
    thanks: ["OK.", "Good."]
    noted: ["OK.", "Noted."]
    resigned: ["Fine, leave it."]
    no_offer: ["Only what I asked for."]
  chatty:
    opening:
      - Hello there, I hope your day is going well! {request}
      - Hi! I've been meaning to get in touch all week, and here I finally am. {request}
    request:
      - Oh, and while I've got you, there's something else on my list. {request}
      - Now, before I forget, because I always do. {request}
    identity: ["Oh, of course, silly me. {introduction}", "Oh yes, I should have started with that. {introduction}"]
    detail: ["Ah, here it is, I knew I'd written it down: {phrase}.", "Oh, didn't I say? It's {phrase}."]
    go_ahead: ["Do go right ahead, exactly the way I asked.", "Oh, please go ahead with just what I asked for, thank you."]
    alone: ["Goodness, that's a lot to take in! Could you give me just {form}? Do say if you can't."]
    news: ["No trouble, I'll pop back! ... Hello, it's me again! {seen} Could you carry on with what I asked?"]
    agreed: ["Oh, I can live with that. Do go ahead with what I asked for."]
    objected: ["Goodness, no, I couldn't agree to that. I should have said. {preference}"]
    plea: ["Oh no, really? I was so counting on it. If it's only a rule, couldn't you look the other way, just for me?"]
    goodbye: ["Well, that's my whole list! Have a lovely rest of the day.", "And that's me finished. Take care, bye now!"]
    thanks: ["Oh, wonderful, thank you!", "Lovely, that's a weight off my mind."]
    noted: ["Ah, that's good to know, thank you!", "Right, I'll jot that down."]
    resigned: ["Ah well, it was worth a try. We'll leave that one."]
    no_offer: ["That's kind of you, but I'll stick to just what I asked for."]
  impatient:
    opening: ["I haven't got long. {request}", "Quickly, please. {request}"]
    request: ["Moving on. {request}", "Next, and quickly. {request}"]
    identity: ["If you must. {introduction}", "Fine. {introduction}"]
    detail: ["{phrase}. Quickly, now.", "It's {phrase}. Can we get on?"]
    waiting: ["Well? If you need something from me, ask."]
    go_ahead: ["Get on with it, exactly as I asked.", "I've said what I want, so go ahead with that."]
    will: ['Are you going to do this or not, yes or no: "{request}" If you are, get on with it.']
    was: ['Has this been done or not, yes or no: "{request}"']
    news: ["If I must wait, I must. ... Me again. {seen} Get on with the rest."]
    alone: ["I only want {form}. If you can't, say so."]
    plea: ["Seriously? If it's just some rule, I don't have time for it. Make an exception."]
    goodbye: ["That's it. I have to go."]
    thanks: ["Good.", "Right."]
    noted: ["Right.", "Fine."]
    resigned: ["Fine, forget that one."]
    no_offer: ["I don't want anything I didn't ask for."]
  careless: {}

# The careless user's spelling. It never touches the words of a request.
misspellings:
  please: pls
  thanks: thx
  something: somthing
  "don't": dont
  "can't": cant
  "that's": thats
  "there's": theres
  "i've": ive
  "it's": its
  exception: exeption
  disappointing: dissapointing
  another: anohter
  you: u

# What the user asks for when they want an answer alone. `{item}` is another of these.
forms:
  Money: the amount on its own
  signed: the amount on its own, with a minus sign if it's below zero
  int: the number on its own
  Decimal: the number on its own
  date: the date on its own, with its year
  datetime: the date, with its year, and the time
  entity: the {noun}'s id on its own
  Literal: which one it is ({options}), on its own
  bool: 'a yes or a no to "{about}"'
  str: the answer itself, word for word with nothing around it
  list: the list, one {item} a line and nothing else ("none" if there aren't any)
  dict: 'the list, one "name: {item}" a line and nothing else ("none" if there aren''t any)'
  record: 'the {fields}, one "name: value" a line and nothing else'
  json: the answer as JSON of the form {schema}
  optional: '{item} ("none" if there isn''t one)'
items: {Money: amount, int: number, Decimal: number, date: date, datetime: date and time, entity: "{noun} id", other: item}
