"""OpenEnv's own client plays each task twice, in two sessions that are open together."""

import sys

from openenv.core import GenericEnvClient
from script import report, task_in

url, count = sys.argv[1:]
result = {"right": [], "idle": [], "errors": []}
right, idle = (GenericEnvClient(url, connect_timeout_s=300).sync() for _ in range(2))
with right, idle:
    for index in range(int(count)):
        first = right.reset(split="train", index=index).observation
        idle.reset(split="train", index=index)
        task = task_in(first["messages"][-1]["content"])
        for call in task["solution"]:
            step = right.step({"tool_name": call["name"], "arguments": call["arguments"]})
            assert (step.reward, step.done) == (None, False)
        for name, client in ("right", right), ("idle", idle):
            last = client.step({"type": "finish"})
            assert last.done
            result[name].append(
                {"task": task["id"], "tools": first["tools"], "reward": last.reward}
            )
    assert right.reset(seed=3).observation == idle.reset(seed=3).observation
    for action in {"tool_name": "submit_report", "arguments": {"crash": 0}}, {"type": "finish"}:
        try:
            right.step(action)
        except RuntimeError as error:
            result["errors"].append(str(error))
report(result)
