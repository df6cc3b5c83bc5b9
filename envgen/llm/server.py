"""One model on one server: backoff, and learning which parameters that server takes."""

import asyncio
import json
import random
import re
import time
from typing import Any
from urllib.parse import parse_qsl

import httpx2
import openai

from envgen.llm import responses
from envgen.llm.complaints import failure, lowered_cap, refuses_cap_name
from envgen.llm.errors import ModelError
from envgen.llm.reply import encodable, error_text, failure_in
from envgen.llm.settings import Endpoint
from envgen.progress import notice

ATTEMPTS = 7
CONNECTION_ATTEMPTS = 3
TIMEOUT_ATTEMPTS = 2
FIRST_DELAY = 1.0
LONGEST_DELAY = 60.0
PATIENCE = 60.0  # seconds before a notice that a request is slow, and between notices


class Server:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self._endpoint, self._timeout = endpoint, timeout
        address, _, query = endpoint.base_url.partition("?")
        parameters = dict(parse_qsl(query))
        self._api = openai.AsyncOpenAI(
            api_key=endpoint.key or "none",
            base_url=address,
            default_query=parameters,
            default_headers={"api-key": endpoint.key} if "api-version" in parameters else None,
            max_retries=0,  # the library cannot see an error inside a 200, so retries are here
            timeout=httpx2.Timeout(None, connect=10),  # its others begin again with every byte
        )
        self._responses = endpoint.api == "responses"
        # max_tokens goes first: servers that dislike it say so, while the other may be ignored.
        self._cap_name = "max_tokens"
        self._format: str | None = "json_schema"
        self._dropped: set[str] = set()
        self._has_answered = False
        self._quiet_until = 0.0

    async def close(self) -> None:
        await self._api.close()

    async def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        request = encodable(request)
        failures = timeouts = 0
        while True:
            body, by_responses = self._in_dialect(request), self._responses
            status, text, wait = 0, "", 0.0
            try:
                result = await self._post(body)
                if (failed := failure_in(result)) is None:
                    self._learn(body, result)
                    return result
                status, text = failed
            except openai.APIStatusError as error:
                status, text = error.status_code, error_text(error.body or error.message)
                wait = _seconds(error.response.headers.get("retry-after", ""))
            except openai.APIConnectionError as error:
                text = str(error.__cause__ or "") or error.message
            except TimeoutError:
                if (timeouts := timeouts + 1) < TIMEOUT_ATTEMPTS:
                    continue
                raise ModelError(
                    f"{self._endpoint} gave no reply in {self._timeout:g} s, {timeouts} times. "
                    "Raise --timeout, or lower --concurrency."
                ) from None
            except (json.JSONDecodeError, RecursionError):
                status, text = 502, "the reply is not JSON; does the base URL end in /v1?"
            except ValueError:
                status, text = 422, "the reply holds a number that is too long to read"
            if "v1/responses" in text and not (by_responses or self._endpoint.api):
                self._responses = True
                continue
            if status in (400, 422, 500, 501) and self._adapt(request, body, text):
                continue
            failures += 1
            fault, passing = failure(str(self._endpoint), status, self._redact(text))
            limit = ATTEMPTS if status or self._has_answered else CONNECTION_ATTEMPTS
            if not passing or failures >= limit:
                raise fault
            if failures > CONNECTION_ATTEMPTS:
                self._tell(f"{fault} Trying again.")
            backoff = FIRST_DELAY * 2 ** (failures - 1) * random.uniform(0.5, 1)
            await asyncio.sleep(min(max(wait, backoff), LONGEST_DELAY))

    async def _post(self, body: dict[str, Any]) -> dict[str, Any]:
        by_responses, patience = self._responses, min(PATIENCE, self._timeout / 2)
        path = "/responses" if by_responses else "/chat/completions"
        slow = (
            f"{self._endpoint} has not answered a request in {patience:g} s. It has until "
            f"--timeout ({self._timeout:g} s)."
        )
        reminder = asyncio.get_running_loop().call_later(patience, self._tell, slow)
        try:
            async with asyncio.timeout(self._timeout):
                sent = responses.to_request(body) if by_responses else body
                response = await self._api.post(path, cast_to=httpx2.Response, body=sent)
        finally:
            reminder.cancel()
        result: dict[str, Any] = json.loads(self._redact(response.text))
        return responses.to_completion(result) if by_responses else result

    def _tell(self, text: str) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + PATIENCE
            notice(text)

    def _in_dialect(self, request: dict[str, Any]) -> dict[str, Any]:
        body = {name: value for name, value in request.items() if name not in self._dropped}
        body[self._cap_name] = body.pop("max_completion_tokens")
        if "response_format" in body and self._format != "json_schema":
            del body["response_format"]
            if self._format:
                body["response_format"] = {"type": self._format}
        return body

    def _learn(self, body: dict[str, Any], result: dict[str, Any]) -> None:
        self._has_answered = True
        usage = result.get("usage")
        used = usage.get("completion_tokens") if isinstance(usage, dict) else None
        if isinstance(used, int) and used > body.get("max_tokens", used) + 1:
            self._cap_name = "max_completion_tokens"  # the server ignored the cap

    def _adapt(self, request: dict[str, Any], body: dict[str, Any], complaint: str) -> bool:
        """Changes what the server complained of, judging by the body that it was sent."""
        if lower := lowered_cap(complaint, request["max_completion_tokens"]):
            request["max_completion_tokens"] = lower
            return True
        if "max_tokens" in body and refuses_cap_name(complaint):
            self._cap_name = "max_completion_tokens"
            return True
        if "response_format" in body and re.search("format|schema|grammar|json", complaint, re.I):
            strict = body["response_format"]["type"] == "json_schema"
            self._format = "json_object" if strict and self._format else None
            return True
        refused = {name for name in ("temperature", "seed") if name in body and name in complaint}
        self._dropped |= refused
        return bool(refused)

    def _redact(self, text: str) -> str:
        key = self._endpoint.key  # a short one is a placeholder, and may be an ordinary word
        return text.replace(key, "[key]") if len(key) >= 12 else text


def _seconds(header: str) -> float:
    return float(header) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header) else 0.0
