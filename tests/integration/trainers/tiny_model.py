"""Saves a tiny random Qwen2 with the real chat template, and a tokenizer fitted to a text file."""

import sys

import torch
from transformers import Qwen2Config, Qwen2ForCausalLM, Qwen2Tokenizer
from trl.chat_template_utils import qwen2_5_chat_template

text, folder = sys.argv[1:]
with open(text, encoding="utf-8") as lines:  # noqa: PTH123
    tokenizer = Qwen2Tokenizer().train_new_from_iterator(lines, 2000)
tokenizer.add_special_tokens({"eos_token": "<|im_end|>", "extra_special_tokens": ["<|im_start|>"]})
tokenizer.add_tokens(["<tool_call>", "</tool_call>"])
tokenizer.chat_template = qwen2_5_chat_template
tokenizer.save_pretrained(folder)

torch.manual_seed(0)
config = Qwen2Config(
    vocab_size=len(tokenizer),
    hidden_size=16,
    intermediate_size=32,
    num_hidden_layers=1,
    num_attention_heads=1,
    num_key_value_heads=1,
    eos_token_id=tokenizer.eos_token_id,
    pad_token_id=tokenizer.pad_token_id,
)
Qwen2ForCausalLM(config).save_pretrained(folder)
