"""verl's configuration, dataset loader and agent-loop worker, with a scripted model server."""

import asyncio
import sys
from pathlib import Path

from hydra import compose, initialize_config_dir
from script import report, task_in, tools_in, turn
from verl import DataProto
from verl.experimental.agent_loop.agent_loop import AgentLoopWorker
from verl.trainer.ppo.utils import create_rl_dataset, need_critic, need_reference_policy
from verl.utils.config import validate_config
from verl.utils.dataset.rl_dataset import collate_fn
from verl.workers.rollout.replica import TokenOutput


class Model:
    solve = True

    async def generate(self, prompt_ids, **_):
        text = self.tokenizer.decode(prompt_ids)
        return TokenOutput(token_ids=self.tokenizer.encode(turn(text, self.solve)))


def load(*overrides):
    with initialize_config_dir(str(Path.cwd()), version_base=None):
        config = compose("verl_grpo", [f"actor_rollout_ref.model.path={sys.argv[1]}", *overrides])
    validate_config(config, need_reference_policy(config), need_critic(config))
    worker = AgentLoopWorker(config, Model())
    worker.llm_client.tokenizer = worker.tokenizer
    return worker, create_rl_dataset(config.data.train_files, config.data, worker.tokenizer, None)


async def play(worker, rows):
    output = await worker.generate_sequences(DataProto.from_single_dict(collate_fn(rows)))
    texts = worker.tokenizer.batch_decode(output.batch["input_ids"])
    scores = output.batch["rm_scores"].sum(-1).tolist()
    return [
        {"task": task_in(text)["id"], "tools": tools_in(text), "reward": score, "text": text}
        for text, score in zip(texts, scores, strict=True)
    ]


async def failure(worker, row):
    [error] = await asyncio.gather(play(worker, [row]), return_exceptions=True)
    return repr(error)


async def main():
    worker, dataset = load()
    rows = [dataset[index] for index in range(len(dataset))]
    result = {"right": await play(worker, rows)}
    worker.llm_client.solve = False
    result["idle"] = await play(worker, rows)
    rows[0]["extra_info"]["task_id"] = "not-served"
    result["not served"] = await failure(worker, rows[0])
    result["too long"] = await failure(load("data.max_prompt_length=100")[0], rows[1])
    report(result)


asyncio.run(main())
