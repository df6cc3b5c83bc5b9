"""verl's configuration, dataset loader and default agent-loop worker, with a scripted model.

The worker runs in this process, since Ray listens beyond loopback. So what it would put in the
TransferQueue, which lives in Ray, is kept here.
"""

import asyncio
import json
import logging
import os
import sys
from pathlib import Path

import transfer_queue
from hydra import compose, initialize_config_dir
from script import ATTEMPTS, Sampler, report
from verl.trainer.ppo.utils import create_rl_dataset, need_critic, need_reference_policy
from verl.trainer.ppo.v1 import agent_loop_tq
from verl.utils.config import validate_config
from verl.utils.dataset.rl_dataset import collate_fn
from verl.utils.import_utils import load_class_from_fqn
from verl.utils.tensordict_utils import get_tensordict
from verl.workers.rollout.replica import TokenOutput

rows, statuses, stored, errors = json.load(sys.stdin), {}, {}, []


async def put_status(key, tag, **_):
    statuses[key] = tag["status"]


async def put_fields(fields, **_):
    stored.update(fields[0].items())


transfer_queue.init = lambda: None
transfer_queue.async_kv_put, transfer_queue.async_kv_batch_put = put_status, put_fields
handler = logging.Handler()
handler.emit = lambda record: errors.append(record.exc_info and str(record.exc_info[1]))
agent_loop_tq.logger.addHandler(handler)


class Model:
    async def generate(self, prompt_ids, **_):
        self.sampler = self.sampler or Sampler(rows, self.tokenizer, prompt_ids, self.way)
        ids = self.sampler.turn()
        return TokenOutput(token_ids=ids, log_probs=[-1.0] * len(ids))


def load(*overrides):
    given = [f"actor_rollout_ref.model.path={sys.argv[1]}", "actor_rollout_ref.rollout.n=1"]
    with initialize_config_dir(str(Path.cwd()), version_base=None):
        config = compose("verl_grpo", [*given, *overrides])
    validate_config(config, need_reference_policy(config), need_critic(config))
    assert config.trainer.use_v1
    assert config.trainer.save_freq > 0
    worker = agent_loop_tq.AgentLoopWorkerTQ.__ray_actor_class__(config, Model())
    worker.llm_client.tokenizer = worker.tokenizer
    return worker, create_rl_dataset(config.data.train_files, config.data, worker.tokenizer, None)


async def play(worker, row, way):
    model = worker.llm_client
    model.sampler, model.way = None, way
    stored.clear()
    await worker.generate_sequences(
        get_tensordict(collate_fn([row | {"uid": "one"}]), {"global_steps": 1})
    )
    await asyncio.gather(*worker.background_tasks)
    assert statuses["one"] == ("finished" if stored else "failure")
    if not stored:
        return model.sampler and model.sampler.seen(None)
    ids, mask = stored["responses"].tolist(), stored["loss_mask"].tolist()
    assert stored["rollout_log_probs"].tolist() == [-m for m in mask]
    return model.sampler.seen(stored["rm_scores"].sum().item(), ids, mask)


async def main():
    worker, dataset = load()
    count, config = int(sys.argv[2]), worker.config
    result = {
        "steps": len(dataset) // config.data.train_batch_size,
        "rollouts": [await play(worker, dataset[i], way) for i in range(count) for way in ATTEMPTS],
    }
    await play(load("data.max_prompt_length=100")[0], dataset[0], "right")
    result["too long"] = errors[-1]
    name = config.actor_rollout_ref.rollout.agent.agent_loop_manager_class
    os.environ["ENVGEN_TOKEN"] = "another"
    try:
        load_class_from_fqn(name, "AgentLoopManager")(config, Model()).generate_sequences(None)
    except RuntimeError as error:
        result["wrong token"] = str(error)
    report(result)


asyncio.run(main())
