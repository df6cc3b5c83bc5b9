# What users say, besides the words that a blueprint gives them. `{name}` stands for a value.
# Of a list, one is picked for each message.

message:
  greetings: ["", "", Hi., Hello., Hi there., Good day., Hello there., Hey.]
  closings: ["", "", Thanks., Thank you., Thanks a lot., Much appreciated., Many thanks., Cheers.]
  counts: {2: two, 3: three, 4: four, 5: five, 6: six, 7: seven, 8: eight}
  before_list:
    - "I have {count} things, in this order:"
    - "Could you take these {count} in order?"
    - "There are {count} things to go through, one after the other:"
  before_prose: ["", "", "I have {count} things for you.", "There are {count} things today."]
  first: ["First, {request}", "To start with, {request}", "First of all, {request}"]
  next:
    - Next, {request}
    - After that, {request}
    - Then, {request}
    - Once that's dealt with, {request}
    - Following that, {request}
  last:
    - Finally, {request}
    - Last of all, {request}
    - And after that, {request}
    - Lastly, {request}

mentions:  # for rows that the blueprint has no words for
  introduction: My {noun} id is {id}.
  user: me
  by_id: "{noun} {id}"
  just_made: the {noun} you've just created
  made_earlier: the {noun} you created for me earlier in this conversation

claims:
  hedges:
    - As far as I know, {claim}.
    - If I remember right, {claim}.
    - I'm fairly sure {claim}.
    - I believe {claim}.
  about_user:
    marked: my account is marked "{field}"
    unmarked: my account is not marked "{field}"
    recorded: my record shows {value} under "{field}"
    plain: my {field} is {value}
  about_row:
    marked: '{row} is marked "{field}"'
    unmarked: '{row} is not marked "{field}"'
    dated: "{row} was {field} on {value}"
    recorded: the record for {row} shows {value} under "{field}"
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
  series: "{most} and {last}"
  series_with_commas: "{most}; and {last}"
  weekdays: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  months: [January, February, March, April, May, June, July, August, September, October, November,
           December]
  day: "{weekday} {day} {month}"
  day_of_another_year: "{weekday} {day} {month} {year}"
  moment: "{day} at {time}"
  units:  # for one, and for any other number
    - ["{count} day", "{count} days"]
    - ["{count} hour", "{count} hours"]
    - ["{count} minute", "{count} minutes"]
    - ["{count} second", "{count} seconds"]
  no_time: 0 minutes
  negative_time: minus {time}

proof: My {field} is {value}.  # after the introduction, where a rule verifies callers
