# mypy: disable-error-code="import-not-found, misc"
"""verl's default manager of agent loops, which here stops the run if the host is out of reach."""

from typing import Any

from envgen_verl.client import check_host
from verl.trainer.ppo.v1 import AgentLoopManagerTQ


class EnvgenManager(AgentLoopManagerTQ):
    """Its workers log an error and go on, so a wrong set-up would train on nothing to the end."""

    def generate_sequences(self, prompts: Any) -> None:
        check_host()
        super().generate_sequences(prompts)
