# What users say, besides the words that a blueprint gives them. `{name}` stands for a value.
# Of a list, one is picked for each message.

message:
  counts: {2: two, 3: three, 4: four, 5: five, 6: six, 7: seven, 8: eight}
  same: Do the same for {row}.  # the last request again, for another row
  that: that {noun}  # the row that was just named
  # A voice has the plain one's phrases where it gives none. `lists` is how ready it is to make one.
  # `also` joins any request, `related` one about the same row, `then` one that must follow the
  # last, and `after` one that must follow an earlier one.
  voices:
    plain:
      lists: 0.12
      greetings: ["", Hi., Hello., Hi there., "Hi,", "Hello,"]
      closings: ["", Thanks., Thank you., Thanks a lot., Thanks!]
      before_list: ["I have a few things:", "There are {count} things I need:", "Here's what I need:"]
      before_steps: ["Please take these in order:", "I need these done one after the other:"]
      before_prose: ["", "", "", I have a few things to sort out.]
      also: ["Also, {inner}", "{request}", "And {inner}", "One more thing: {inner}", "Separately, {inner}"]
      related: ["While you're at it, {inner}", "And {inner}", "Also, {inner}"]
      then: ["After that, {inner}", "Once that's dealt with, {inner}", "Then {inner}"]
      after: ["After those, {inner}", "Once all that is dealt with, {inner}"]
    terse:
      lists: 0.3
      greetings: ["", "", Hi.]
      closings: ["", "", Thanks., Thx]
      before_list: ["", "A few things:", "To do:"]
      before_steps: ["In this order:", "In order, please:"]
      before_prose: [""]
      also: ["{request}", "{request}", "Also, {inner}", "And {inner}"]
      related: ["And {inner}", "{request}"]
      then: ["Then {inner}", "After that, {inner}"]
      after: ["After those, {inner}", "Then {inner}"]
    formal:
      lists: 0.16
      greetings: [Good morning., Good day., "Hello,", "Dear team,"]
      closings: [Thank you for your help., Many thanks., Thank you in advance., I appreciate your help.]
      before_list: ["I would be grateful for your help with the following:", "I have {count} matters to raise:"]
      before_steps: ["Please deal with the following in the order given:"]
      before_prose: ["", I would be grateful for your help., I am writing about a few matters.]
      also: ["In addition, {inner}", "On another matter, {inner}", "{request}", "Also, {inner}"]
      related: ["On the same subject, {inner}", "At the same time, {inner}"]
      then: ["Once that has been dealt with, {inner}", "Following that, {inner}"]
      after: ["Once the above has been dealt with, {inner}", "After all of that, {inner}"]
    chatty:
      lists: 0.05
      greetings: [Hi there!, Hello!, "Hi, hope your day's going well.", Hey there!, Morning!]
      closings: [Thanks so much!, "Thanks, you're a star.", That's everything. Thanks!, Cheers!]
      before_list: ["I've been saving these up, sorry:", "I made myself a little list:"]
      before_steps: ["I made a little list, and it's best done from the top:"]
      before_prose: ["", I've been meaning to get in touch for a while., "I've got a few bits to sort out."]
      also: ["Oh, and {inner}", "While I've got you, {inner}", "Before I forget, {inner}", "Also, {inner}", "Another thing: {inner}"]
      related: ["While we're on that, {inner}", "And while you're at it, {inner}"]
      then: ["Once that's sorted, {inner}", "And after that, {inner}"]
      after: ["Once that lot's sorted, {inner}", "After all that, {inner}"]
    hurried:
      lists: 0.2
      greetings: ["", "Hi,", Hey., "Sorry, in a rush."]
      closings: ["", "Thanks, got to run.", Ta., Cheers.]
      before_list: ["Quick list:", "Need these today:"]
      before_steps: ["Quick list, in this order:"]
      before_prose: ["", ""]
      also: ["Also {inner}", "{request}", "And {inner}"]
      related: ["And {inner}", "While you're there, {inner}"]
      then: ["Then {inner}", "After that {inner}"]
      after: ["After all that, {inner}"]
    hesitant:
      lists: 0.08
      greetings: [Sorry to bother you., "Hello, I hope I've come to the right place.", "Hi, I hope you can help."]
      closings: [Thank you so much., Sorry for the trouble., Thanks for your patience.]
      before_list: ["I've written it down so that I don't forget anything:"]
      before_steps: ["I've written it down in the order I'd like it done:"]
      before_prose: ["", There's more than one thing I'm afraid.]
      also: ["Sorry, there's something else. {request}", "Also, {inner}", "And {inner}", "{request}"]

mentions:  # for rows that the blueprint has no words for
  introduction: My {noun} id is {id}.
  user: me
  by_id: "{noun} {id}"
  just_made: that new {noun}
  made_earlier: the new {noun}

claims:
  hedges:
    - As far as I know, {claim}.
    - If I remember right, {claim}.
    - I'm fairly sure {claim}.
    - I believe {claim}.
  about_user:
    marked: you have me down as {field}
    unmarked: you don't have me down as {field}
    state: my account is {value}
    dated: I was {field} on {value}
    plain: my {field} is {value}
  about_row:
    marked: "{row} is {field}"
    unmarked: "{row} isn't {field}"
    state: "{row} is {value}"
    dated: "{row} was {field} on {value}"
    plain: the {field} of {row} is {value}

vague:  # in place of a detail that the user holds back
  row: a particular {noun}
  own_row: a particular {noun} of mine
  moment: a certain day and time
  day: a certain day
  amount: a certain amount
  number: (let me check the number)
  other: (let me look that up)

values:
  booleans: {true: "yes", false: "no"}
  none: none
  record: "{first} ({rest})"
  record_field: "{field} {value}"
  series: "{most} and {last}"
  series_with_commas: "{most}; and {last}"
  weekdays: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  months: [January, February, March, April, May, June, July, August, September, October, November,
           December]
  day: "{weekday} {day} {month}"
  day_of_another_year: "{day} {month} {year}"
  moment: "{day} at {time}"
  units:  # for one, and for any other number
    - ["{count} day", "{count} days"]
    - ["{count} hour", "{count} hours"]
    - ["{count} minute", "{count} minutes"]
    - ["{count} second", "{count} seconds"]
  no_time: 0 minutes
  negative_time: minus {time}

proof: My {field} is {value}.  # after the introduction, where a rule verifies callers
