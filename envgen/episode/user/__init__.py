"""The users, one to a file. A module with an `ORDER` is one, and the first that applies speaks.

A user has `applies(options)`; `PROMPTS`, the templates of the agent's system message;
`opening(environment, task, options)`, the trace with their first message; and `respond(task,
options, trace)`, the entries that follow the agent's latest words. What they must remember goes
into their `Said`.
"""
