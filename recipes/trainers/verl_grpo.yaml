# GRPO with verl. `envgen export --format verl` puts a copy beside the files that it names.
# From that folder, with ENVGEN_URL and ENVGEN_TOKEN set for every worker:
#
#   python -m verl.trainer.main_ppo --config-path "$PWD" --config-name verl_grpo \
#       actor_rollout_ref.model.path=MODEL
#
# The export writes sizes.yaml: the files, the batch sizes, and the lengths that its rows need.
hydra:
  searchpath: [pkg://verl.trainer.config]
  run:
    dir: ../logs/${now:%Y-%m-%d_%H-%M-%S}

defaults: [ppo_trainer, sizes, _self_]

data:
  filter_overlong_prompts: false

algorithm:
  adv_estimator: grpo

actor_rollout_ref:
  model:
    path: ???
  actor:
    use_dynamic_bsz: true
    checkpoint:
      save_contents: [model, optimizer, extra, hf_model]
      load_contents: [model, optimizer, extra]
  rollout:
    name: vllm
    n: 8
    tensor_model_parallel_size: 1
    multi_turn:
      enable: true
      format: hermes # the model's way of writing tool calls
    agent:
      agent_loop_config_path: agent_loop.yaml
      agent_loop_manager_class: envgen_verl.manager.EnvgenManager

trainer:
  project_name: envgen
  experiment_name: grpo
  logger: [console]
  n_gpus_per_node: 1
  total_epochs: 1
  save_freq: 50 # and after the last step
  default_local_dir: ../checkpoints
