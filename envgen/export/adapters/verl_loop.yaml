- name: envgen
  _target_: envgen_verl.adapter.EnvgenLoop
