# GRPO with verl. `envgen export --format verl` puts a copy beside the files that it names.
# From that folder, with ENVGEN_URL and ENVGEN_TOKEN set for every worker:
#
#   python -m verl.trainer.main_ppo --config-path "$PWD" --config-name verl_grpo \
#       actor_rollout_ref.model.path=MODEL
hydra:
  searchpath: [pkg://verl.trainer.config]

defaults: [ppo_trainer, _self_]

data:
  train_files: train.parquet
  val_files: test.parquet
  train_batch_size: 64
  max_prompt_length: 8192 # the policy and the tools' schemas count
  max_response_length: 8192 # every turn and every tool result counts
  filter_overlong_prompts: false

algorithm:
  adv_estimator: grpo

actor_rollout_ref:
  model:
    path: ???
  actor:
    ppo_mini_batch_size: 32
    use_dynamic_bsz: true
    ppo_max_token_len_per_gpu: 16384
  rollout:
    name: vllm
    n: 8
    tensor_model_parallel_size: 1
    multi_turn:
      enable: true
      format: hermes # the model's way of writing tool calls
      max_assistant_turns: 100
    agent:
      agent_loop_config_path: agent_loop.yaml

trainer:
  project_name: envgen
  experiment_name: grpo
  logger: [console]
  n_gpus_per_node: 1
  total_epochs: 1
