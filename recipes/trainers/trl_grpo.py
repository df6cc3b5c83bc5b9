"""GRPO with TRL. `envgen export --format trl` puts a copy beside the package that it imports.

Takes every option of GRPOConfig. ENVGEN_URL and ENVGEN_TOKEN name the running `envgen serve`.
"""

from envgen_trl import dataset, environment_factory
from trl import GRPOConfig, GRPOTrainer, TrlParser

parser = TrlParser(GRPOConfig)
parser.add_argument("--model", required=True, help="its chat template must support tool calls")
# The completion holds every turn and every tool result, so TRL's default is far too short.
parser.set_defaults(output_dir="checkpoints", max_completion_length=4096, report_to="none")
config, options = parser.parse_args_into_dataclasses()

trainer = GRPOTrainer(
    model=options.model,
    args=config,
    train_dataset=dataset("train"),
    eval_dataset=None if config.eval_strategy == "no" else dataset("test"),
    environment_factory=environment_factory(),
)
trainer.train()
trainer.save_model()
