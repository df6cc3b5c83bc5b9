"""GRPO with TRL. `envgen export --format trl` puts a copy beside the package that it imports.

Takes every option of GRPOConfig. ENVGEN_URL and ENVGEN_TOKEN name the running `envgen serve`.
"""

from envgen_trl import dataset, limits
from envgen_trl.trainer import ConversationTrainer
from trl import GRPOConfig, TrlParser

parser = TrlParser(GRPOConfig)
parser.add_argument("--model", required=True, help="its chat template must support tool calls")
parser.set_defaults(
    output_dir="checkpoints",
    report_to="none",
    max_completion_length=limits()["response"],  # it holds every turn, result and answer
    max_tool_calling_iterations=limits()["turns"],
    vllm_max_model_length=limits()["total"],
)
config, options = parser.parse_args_into_dataclasses()

trainer = ConversationTrainer(
    model=options.model,
    args=config,
    train_dataset=dataset("train"),
    eval_dataset=None if config.eval_strategy == "no" else dataset("test"),
)
trainer.train()
trainer.save_model()
