# mypy: disable-error-code="import-not-found, misc"
"""Gym's simple agent, which here goes on for as long as the user answers."""

from itertools import count
from typing import Any

from nemo_gym.openai_utils import NeMoGymEasyInputMessage, accumulate_response_usage
from nemo_gym.server_utils import get_response_json, raise_for_status
from responses_api_agents.simple_agent.app import SimpleAgent


class EnvgenAgent(SimpleAgent):
    async def _create_episode(
        self, body: Any, *, invocation_id: str = "root", **given: Any
    ) -> tuple[Any, ...]:
        outputs: list[Any] = []
        usage = whole = None
        for number in count():
            response, part, model_cookies, cookies = await super()._create_episode(
                body.model_copy(update={"input": [*body.input, *outputs]}),
                invocation_id=f"{invocation_id}-{number}" if number else invocation_id,
                **given,
            )
            outputs += response.output
            usage, whole = accumulate_response_usage(usage, response.usage), _joined(whole, part)
            given["resources_server_cookies"] = cookies
            if not (said := await self._reply(_words(response), cookies)):
                break
            outputs += [NeMoGymEasyInputMessage(**message) for message in said]
        response.output, response.usage = outputs, usage
        return response, whole, model_cookies, cookies

    async def _reply(self, text: str | None, cookies: Any) -> Any:
        answer = await self.server_client.post(
            server_name=self.config.resources_server.name,
            url_path="/user/reply",
            json={"text": text},
            cookies=cookies,
            headers={"Envgen-Agent": "1"},
        )
        await raise_for_status(answer)
        return (await get_response_json(answer))["messages"]


def _words(response: Any) -> str | None:
    """There are none if the policy was cut off, or stopped in the middle of its calls."""
    last = response.output[-1] if response.output else None
    if response.incomplete_details or last is None or last.type != "message":
        return None
    return "".join(getattr(part, "text", "") for part in last.content)


def _joined(whole: Any, part: Any) -> Any:
    """The records of a trajectory, which Gym keeps only on request."""
    for name in ("invocations", "turns", "tool_calls", "gaps") if whole else ():
        getattr(whole, name).extend(getattr(part, name))
    return whole or part


if __name__ == "__main__":
    EnvgenAgent.run_webserver()
