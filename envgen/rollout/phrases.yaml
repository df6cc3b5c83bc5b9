# The hints that are added to a prompt.
tools: "Hint: these tools are enough: {tools}."
request: "Request {number}: {acts}."
then: ", then "
decline: decline under {rule}
call: call {tool}
answer: report the answer as {key}
nothing: change nothing
calls: "The calls, in order:"
