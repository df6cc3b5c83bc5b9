envgen:
  resources_servers:
    envgen:
      entrypoint: app.py
      domain: agent
      verified: false
      description: Stateful tool tasks, graded by `envgen serve`.
envgen_agent:
  responses_api_agents:
    envgen_agent:
      entrypoint: app.py
      resources_server: {type: resources_servers, name: envgen}
      model_server: {type: responses_api_models, name: policy_model}
envgen_environment_server:
  environment_servers:
    legacy_agent:
      entrypoint: app.py
      agent_server: {type: responses_api_agents, name: envgen_agent}
