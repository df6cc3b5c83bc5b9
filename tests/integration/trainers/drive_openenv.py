"""OpenEnv's own client plays each task three times, in sessions that are open together."""

import json
import sys
from contextlib import ExitStack
from itertools import count

from openenv.core import GenericEnvClient
from script import ATTEMPTS, next_message, report, row_in

rows, result = json.load(sys.stdin), []


def play(client, first, way):
    messages, row = first["messages"], row_in(rows, first["messages"][1]["content"])
    seen = {"task": row["task_id"], "way": way, "tools": first["tools"]}
    try:
        for turn in count():
            message = next_message(row, way, turn)
            step = client.step({"message": message})
            messages += [message, *step.observation["messages"]]
            if step.done:
                assert way != "right" or messages == row["messages"]
                return seen | {"reward": step.reward}
            assert step.reward is None
    except RuntimeError:
        try:
            return seen | {"reward": client.step({"type": "finish"}).reward}
        except RuntimeError as error:
            return seen | {"reward": None if "status 500" in str(error) else str(error)}


with ExitStack() as stack:
    clients = [
        stack.enter_context(GenericEnvClient(sys.argv[1], connect_timeout_s=300).sync())
        for _ in ATTEMPTS
    ]
    for index in range(int(sys.argv[2])):
        firsts = [client.reset(split="train", index=index).observation for client in clients]
        result += map(play, clients, firsts, ATTEMPTS)
    one, other, _ = clients
    first = one.reset(seed=3).observation
    assert first == other.reset(seed=3).observation
    row = row_in(rows, first["messages"][1]["content"])
    if not row["options"]["spoken"]:  # a call at a time
        for call in row["messages"][2]["tool_calls"]:
            name, arguments = call["function"].values()
            assert one.step({"tool_name": name, "arguments": arguments}).observation["result"]
        assert one.step({"type": "finish"}).reward == 1
report(result)
