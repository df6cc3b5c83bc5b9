"""One GRPO step in which only the sampling is scripted."""

import json
import sys

from envgen_trl import dataset, environment_factory, limits
from envgen_trl.trainer import ConversationTrainer
from script import ATTEMPTS, Sampler, report
from trl import GRPOConfig, GRPOTrainer

rows, stock = json.load(sys.stdin), sys.argv[2] == "stock"
samplers, rewards, seen = [], [], []


class Scripted(GRPOTrainer if stock else ConversationTrainer):
    def _generate_single_turn(self, prompt_ids, *args, **kwargs):
        if not samplers:
            for ids, way in zip(prompt_ids, ATTEMPTS * 2, strict=True):
                samplers.append(Sampler(rows, self.processing_class, ids, way))
        waiting, turns = list(samplers), []
        for ids in prompt_ids:  # those that are still going, in order
            while not self.continues(sampler := waiting.pop(0), ids):
                pass
            turns.append(sampler.turn())
            sampler.so_far = ids + turns[-1]
        return turns, None, None

    def continues(self, sampler, ids):
        so_far = getattr(sampler, "so_far", sampler.prompt_ids)
        return ids[: len(so_far)] == so_far

    def _calculate_rewards(self, *args):
        paid = super()._calculate_rewards(*args)
        rewards.extend(None if row.isnan().all() else row.nansum().item() for row in paid)
        return paid

    def _generate_and_score_completions(self, inputs):
        output = super()._generate_and_score_completions(inputs)
        for at, sampler in enumerate(samplers):
            real = output["completion_mask"][at].bool()
            ids, mask = (output[key][at][real].tolist() for key in ("completion_ids", "tool_mask"))
            advantage = output["advantages"][at].item()
            seen.append(sampler.seen(rewards[at], ids, mask) | {"advantage": advantage})
        return output


trainer = Scripted(
    model=sys.argv[1],
    args=GRPOConfig(
        num_generations=3,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=6,
        max_completion_length=limits()["response"],
        max_steps=1,
        learning_rate=0.01,
        use_cpu=True,
        bf16=False,
        save_strategy="no",
        report_to="none",
    ),
    train_dataset=dataset("train").select(range(2)),
    **({"environment_factory": environment_factory()} if stock else {}),
)
before = trainer.model.lm_head.weight.detach().clone()
trainer.train()
report({"rollouts": seen, "learned": not before.equal(trainer.model.lm_head.weight)})
