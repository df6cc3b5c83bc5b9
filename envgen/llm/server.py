"""One model on one server: backoff, and learning which parameters that server takes."""

import asyncio
import json
import random
import re
from typing import Any

import httpx2
import openai

from envgen.llm.errors import ModelError, ModelUnavailable, PromptTooLong
from envgen.llm.reply import encodable, error_text, failure_in
from envgen.llm.settings import Endpoint

ATTEMPTS = 7
CONNECTION_ATTEMPTS = 3
FIRST_DELAY = 1.0
LONGEST_DELAY = 60.0
SMALLEST_CAP = 1024
TIMEOUT = httpx2.Timeout(1800, connect=10)  # a local model may take long over a whole blueprint

_TOO_LONG = re.compile(r"context.(length|size|window)|prompt is too long|too many tokens", re.I)
_CAP = re.compile(r"max_(completion_|new_)?tokens|in the completion")
_CAP_TOO_HIGH = re.compile(r"too large|at most|less than|maximum|exceed|range|<=", re.I)


class Server:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._api = openai.AsyncOpenAI(
            api_key=endpoint.key or "none",
            base_url=endpoint.base_url,
            max_retries=0,  # the library cannot see an error inside a 200, so retries are here
            timeout=TIMEOUT,
        )
        # max_tokens goes first: servers that dislike it say so, while the other may be ignored.
        self._cap_name = "max_tokens"
        self._format: str | None = "json_schema"
        self._dropped: set[str] = set()
        self._has_answered = False

    async def close(self) -> None:
        await self._api.close()

    async def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        request = encodable(request)
        failures = 0
        while True:
            body = self._in_dialect(request)
            status, text, wait = 0, "", 0.0
            try:
                response = await self._api.post(
                    "/chat/completions", cast_to=httpx2.Response, body=body
                )
                result: dict[str, Any] = json.loads(self._redact(response.text))
                if (failure := failure_in(result)) is None:
                    self._learn(body, result)
                    return result
                status, text = failure
            except openai.APIStatusError as error:
                status, text = error.status_code, error_text(error.body or error.message)
                wait = _seconds(error.response.headers.get("retry-after", ""))
            except openai.APIConnectionError as error:
                text = str(error.__cause__ or "") or error.message
            except (json.JSONDecodeError, RecursionError):
                status, text = 502, "the reply is not JSON; does the base URL end in /v1?"
            if status in (400, 422, 500, 501) and self._adapt(request, body, text):
                continue
            failures += 1
            passing = status in (0, 408, 409, 429) or status >= 500
            hopeless = "insufficient_quota" in text or (status != 429 and _TOO_LONG.search(text))
            limit = ATTEMPTS if status or self._has_answered else CONNECTION_ATTEMPTS
            if hopeless or not passing or failures >= limit:
                raise self._error(status, text)
            backoff = FIRST_DELAY * 2 ** (failures - 1) * random.uniform(0.5, 1)
            await asyncio.sleep(min(max(wait, backoff), LONGEST_DELAY))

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
        if _CAP.search(complaint):
            if _CAP_TOO_HIGH.search(complaint):
                request["max_completion_tokens"] //= 2
                return bool(request["max_completion_tokens"] >= SMALLEST_CAP)
            if "max_tokens" in body:
                self._cap_name = "max_completion_tokens"
                return True
        if "response_format" in body and re.search("format|schema|grammar|json", complaint, re.I):
            strict = body["response_format"]["type"] == "json_schema"
            self._format = "json_object" if strict and self._format else None
            return True
        refused = {name for name in ("temperature", "seed") if name in body and name in complaint}
        self._dropped |= refused
        return bool(refused)

    def _error(self, status: int, text: str) -> ModelError:
        where = f"{self._endpoint.model} at {self._endpoint.server}"
        said = " ".join(self._redact(text).split())[:400].rstrip(".")
        if status == 0:
            return ModelUnavailable(f"Cannot reach {where}: {said}. Check --base-url.")
        if status in (401, 402, 403) or "insufficient_quota" in text:
            return ModelUnavailable(f"{where} refused the key: {said}. Check OPENAI_API_KEY.")
        if status in (404, 405):
            return ModelUnavailable(
                f"{where} was not found: {said}. Check --model, and that --base-url ends in /v1."
            )
        if status == 413 or (status != 429 and _TOO_LONG.search(text)):
            return PromptTooLong(f"The prompt is too long for {where}: {said}.")
        return ModelError(f"{where} failed with status {status}: {said}.")

    def _redact(self, text: str) -> str:
        key = self._endpoint.key  # a short one is a placeholder, and may be an ordinary word
        return text.replace(key, "[key]") if len(key) >= 12 else text


def _seconds(header: str) -> float:
    return float(header) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header) else 0.0
