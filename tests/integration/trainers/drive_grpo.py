"""One GRPO step in which only the sampling is scripted: of each three rollouts, the first is right,
the second is idle, and the third is right but loses its episode on the host."""

import sys

from envgen_trl import dataset, environment_factory
from script import report, task_in, tools_in, turn
from trl import GRPOConfig, GRPOTrainer

seen = []


class Scripted(GRPOTrainer):
    def _generate_single_turn(self, prompt_ids, *args, **kwargs):
        texts = self.processing_class.batch_decode(prompt_ids)
        if not seen:
            seen.extend({"task": task_in(text)["id"], "tools": tools_in(text)} for text in texts)
            for environment in self.environments[2::3]:
                environment._episode.close()
        turns = [turn(text, solve=index % 3 != 1) for index, text in enumerate(texts)]
        return self.processing_class(turns)["input_ids"], None, None

    def _generate_and_score_completions(self, inputs):
        output = super()._generate_and_score_completions(inputs)
        for rollout, advantage in zip(seen, output["advantages"].tolist(), strict=True):
            rollout["advantage"] = advantage
        return output

    def _calculate_rewards(self, *args):
        rewards = super()._calculate_rewards(*args)
        for rollout, row in zip(seen, rewards, strict=True):
            rollout["reward"] = None if row.isnan().all() else row.nansum().item()
        return rewards


trainer = Scripted(
    model=sys.argv[1],
    args=GRPOConfig(
        num_generations=3,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=12,
        max_completion_length=16000,
        max_steps=1,
        learning_rate=0.01,
        use_cpu=True,
        bf16=False,
        save_strategy="no",
        report_to="none",
    ),
    train_dataset=dataset("train").select(range(4)),
    environment_factory=environment_factory(),
)
before = trainer.model.lm_head.weight.detach().clone()
trainer.train()
report({"rollouts": seen, "learned": not before.equal(trainer.model.lm_head.weight)})
