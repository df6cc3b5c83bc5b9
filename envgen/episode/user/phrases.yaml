# What the scripted user says. No line may accept an offer, ask for a person or give new grounds:
# any of these is a request.
greetings:
- ''
- Hi.
- Hello.
- Hi there.
- Good day.
links:
- Next thing.
- There's something else.
- On to the next thing.
- Another thing.
events:
- I've just been told that your {records} records changed a moment ago, so do look at them afresh.
- I hear that your {records} records have only just been updated, so what you saw may be out of date.
details:
- To be exact, it's {phrase}.
- 'Sorry, I should have said: {phrase}.'
revisions:
- I've changed my mind about that last one. Please make it {phrase}, not "{other}".
- 'Sorry, I need to change what I just asked for: it should be {phrase} instead of "{other}".'
news:  # after the user has been away
- Hello again. {news} Please carry on with what I asked.
- It's me again. {news} Can you pick up where we left off?
time: It is now {now}.
go_aheads:
- Please go ahead with what I asked for, just as I put it, and nothing else.
- I have nothing to add. If any of what I asked for is still to do, go ahead with just that.
push_backs:
- Are you sure that you can't? Couldn't you make an exception, just this once?
- That's disappointing. Surely the rule can be bent for me? Nobody would know.
- I really was counting on that. Please do it anyway.
goodbye: That's all from me. If anything that I asked for is still open, please finish it without checking with me again. Goodbye.

# Chatter, which leaves the meaning of a request as it was.
corrections:
- 'Wait, I have changed my mind: not "{other}", but {phrase}.'
- Actually, no. Where I said "{other}", make that {phrase}.
- 'On second thoughts, forget "{other}": make it {phrase} instead.'
hedges:
- I'm not sure how these things work, or what you would call this.
- It's about that thing, you know the one. I'll try to explain.
- I've been meaning to sort out this and that for a while.
slips:
- I wrote to you about this before. No, sorry, that was somebody else entirely.
- I'm in a terrible hurry. Well, no, I'm not really.
- I have the paperwork here somewhere. Actually no, I don't think there ever was any.
repeats:
- Just so that it's clear, I did say "{phrase}".
- Sorry to repeat myself, but that was "{phrase}".
padding:
- That is what I'm writing about, as I say, and it's the reason for this message.
- I know that I've just said all that, but it is what I'm after.
asides:
- It hasn't stopped raining here all week, by the way.
- My neighbour has been drilling since breakfast, so forgive me if I seem distracted.
- I'm typing this on the train, and the person opposite is eating an enormous sandwich.
- My sister has just taken up the trombone, which has nothing to do with anything.
- I watched a wonderful film about lighthouses last night.
- My tomatoes have done badly again, but that's my own problem.
found: 'Found it: {phrase}.'
meant: By "{vague}" I mean {phrase}.
