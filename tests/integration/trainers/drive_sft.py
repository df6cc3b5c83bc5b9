"""One SFT step, and every transcript as real chat templates render it."""

import sys
from importlib.resources import files

from datasets import load_dataset
from script import report
from trl import SFTConfig, SFTTrainer

model, export, *templates = sys.argv[1:]
rows = load_dataset(export, split="train")
trainer = SFTTrainer(
    model=model,
    args=SFTConfig(
        max_steps=1,
        per_device_train_batch_size=2,
        max_length=None,
        assistant_only_loss=True,
        learning_rate=0.01,
        use_cpu=True,
        bf16=False,
        save_strategy="no",
        report_to="none",
    ),
    train_dataset=rows,
)
before = trainer.model.lm_head.weight.detach().clone()
loss = trainer.train().training_loss
tokenizer = trainer.processing_class


def render(row, name):
    template = (files("trl") / f"chat_templates/{name}.jinja").read_text()
    return tokenizer.apply_chat_template(
        row["messages"], tools=row["tools"], chat_template=template, tokenize=False
    )


report(
    {
        "loss": loss,
        "learned": not before.equal(trainer.model.lm_head.weight),
        "trained_on": {
            r["task_id"]: tokenizer.decode(t["input_ids"])
            for r, t in zip(rows, trainer.train_dataset, strict=True)
        },
        "rendered": {name: {r["task_id"]: render(r, name) for r in rows} for name in templates},
    }
)
