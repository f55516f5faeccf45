"""Hosted models and model servers, through litellm."""

import base64
import json
import logging
import os
import random
import re
import time
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache, cached_property
from typing import Any

from skillkit.errors import UsageError
from skillkit_runtime.models.base import Choices, Message, ModelError, Prose, Reply, Unreachable, Usage
from skillkit_runtime.models.replies import (
    Completion,
    Schema,
    ask_with_repair,
    asking_for_json,
    compact_schema,
)

MAX_TOKENS = 8192  # A reasoning model's thoughts count too.
TIMEOUT = 180.0
BACKOFF = (1.0, 2.0, 4.0, 8.0)
LONGEST_WAIT = 90.0

_OWN_SERVERS = ("hosted_vllm", "ollama_chat")
_ABOUT_FORMAT = re.compile(
    r"response.format|output.(format|config)|schema|structured|grammar|json|tool", re.I
)
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
_SECRET_IN_URL = re.compile(r"(?<=key=)[^&\s'\"]+|(?<=://)[^/@\s]+(?=@)")


@cache
def _litellm() -> Any:
    # Otherwise the import downloads price tables and loads any .env file that it finds.
    for switch in ("OFFLINE_MODE", "LOCAL_MODEL_COST_MAP", "LOCAL_ANTHROPIC_BETA_HEADERS"):
        os.environ[f"LITELLM_{switch}"] = "True"
    os.environ["LITELLM_MODE"] = "PRODUCTION"
    import litellm

    warnings.filterwarnings("ignore", message=".*on TypedDict class")  # From litellm's own types for Gemini.
    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    return litellm


def _without_keys(text: str) -> str:
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and len(value.strip()) >= 8:
            text = text.replace(value.strip(), "***")
    return _SECRET_IN_URL.sub("***", text)


def _retry_after(error: Exception) -> float:
    response = getattr(error, "response", None)
    headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", {})
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return 0.0


def _image(data: bytes) -> dict[str, Any]:
    kind = "png" if data.startswith(b"\x89PNG") else "jpeg"
    url = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


class RemoteModel:
    def __init__(self, name: str, api_base: str | None, vision: bool | None) -> None:
        if api_base and not re.match(r"https?://[^/]", api_base):
            raise UsageError("--api-base takes a URL, such as http://localhost:8000/v1.")
        self.name = name
        self._api_base = api_base
        self._vision = vision
        self._unstructured: set[str] = set()  # The schemas that the server has turned down.

    @property
    def vision(self) -> bool:
        if self._vision is None:
            self._vision = bool(_litellm().supports_vision(self.name))
        return self._vision

    def ask(
        self, messages: Sequence[Message], reply: type[Reply], choices: Choices | None = None
    ) -> tuple[Reply, Usage]:
        if issubclass(reply, Prose):
            # Left to itself a model server samples, and so scatters the digits of a coordinate.
            greedy = {"temperature": 0} if self._route[0] in _OWN_SERVERS else {}
            return ask_with_repair(lambda said: self._send(self._wire(said), **greedy), messages, reply)
        # `choices` stays out of the schema: one that changes on every call defeats the provider's caches.
        schema = compact_schema(reply)
        return ask_with_repair(lambda said: self._complete(said, schema), messages, reply)

    @cached_property
    def _route(self) -> tuple[str, str]:
        """The provider, and its own name for the model."""
        litellm = _litellm()
        prefix, _, rest = self.name.partition("/")
        if self._api_base and not (rest and prefix in litellm.provider_list):
            return "hosted_vllm", self.name  # Plain OpenAI protocol, and no other provider's key goes there.
        try:
            model, provider, *_ = litellm.get_llm_provider(self.name)
        except litellm.BadRequestError:
            raise UsageError(
                f"No provider is known for the model {self.name}. Write it as PROVIDER/NAME, such as "
                "openai/gpt-5, or give --api-base URL for a server of your own."
            ) from None
        # Plain ollama/ bypasses the model's chat template.
        return "ollama_chat" if provider == "ollama" else provider, model

    @cached_property
    def address(self) -> dict[str, Any]:
        """Where requests go. Raises UsageError for a missing key."""
        model = "/".join(self._route)
        needs = _litellm().validate_environment(model)
        missing = [name for name in needs["missing_keys"] if name.endswith("_API_KEY")]
        keyless = bool(missing) and not needs["keys_in_environment"]
        if keyless and not self._api_base:
            raise UsageError(f"{self.name} needs a key. Set {' or '.join(missing)} in the environment.")
        return {"model": model, "api_base": self._api_base, "api_key": "none" if keyless else None}

    def _wire(self, messages: Sequence[Message]) -> list[dict[str, Any]]:
        """Only Claude needs to be told what to cache, and it takes four marks at most."""
        provider, model = self._route
        marks = provider == "anthropic" or (
            provider in ("bedrock", "vertex_ai", "openrouter") and "claude" in model
        )
        cached = [index for index, message in enumerate(messages) if message.stable and marks][-4:]
        wire = []
        for index, message in enumerate(messages):
            blocks = [_image(image) for image in message.images if self.vision]
            blocks.append({"type": "text", "text": message.text})
            if index in cached:
                blocks[-1]["cache_control"] = {"type": "ephemeral"}
            plain = len(blocks) == 1 and index not in cached
            wire.append({"role": message.role, "content": message.text if plain else blocks})
        return wire

    def _complete(self, messages: Sequence[Message], schema: Schema) -> Completion:
        shape = json.dumps(schema, separators=(",", ":"))
        if shape not in self._unstructured:
            form = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
            with suppress(_FormatRejected):
                return self._send(self._wire(messages), response_format=form)
            self._unstructured.add(shape)
        return self._send(self._wire(asking_for_json(messages, schema)))

    def _send(self, messages: list[dict[str, Any]], **options: Any) -> Completion:
        request = self.address | options | {"max_tokens": self._max_tokens, "timeout": TIMEOUT}
        pauses = iter(BACKOFF)
        while True:
            try:
                return _completion(_litellm().completion(messages=messages, max_retries=0, **request))
            except Exception as error:  # Not all that litellm raises shares a base class.
                failure = self._failure(error, structured="response_format" in options)
                pause, asked = next(pauses, None), _retry_after(error)
            if not isinstance(failure, Unreachable) or pause is None or asked > LONGEST_WAIT:
                raise failure  # Raised out here, so that no traceback holds the original and its key.
            time.sleep(max(asked, pause * random.uniform(0.75, 1.25)))

    @cached_property
    def _max_tokens(self) -> int:
        known = _litellm().model_cost
        facts = known.get("/".join(self._route)) or known.get(self._route[1], {})
        return min(MAX_TOKENS, facts.get("max_output_tokens") or MAX_TOKENS // 2)

    def _failure(self, error: Exception, structured: bool) -> Exception:
        status = getattr(error, "status_code", 0)
        detail = re.sub(r"litellm\.\w+: ", "", _without_keys(str(error))).partition("\n")[0][:400]
        if isinstance(error, _litellm().ContextWindowExceededError | _litellm().ContentPolicyViolationError):
            return ModelError(f"{self.name} turned the prompt down: {detail}")
        if status in (408, 409, 429) or status >= 500:
            return Unreachable(f"{self.name} did not answer: {detail}")
        if status in (401, 403):
            key = f"{self._route[0].upper()}_API_KEY"
            return UsageError(f"{self.name} refused access. Set a valid {key} in the environment. ({detail})")
        if status in (400, 422) and structured and _ABOUT_FORMAT.search(detail):
            return _FormatRejected()
        if status >= 400:
            advice = (
                "Check --model and --api-base, which often ends in /v1."
                if self._api_base
                else "Check --model."
            )
            return UsageError(f"{self.name} refused the request. {advice} ({detail})")
        return ModelError(f"{self.name} failed: {detail}")


class _FormatRejected(Exception):
    """The server does not take this schema, or any."""


def _completion(response: Any) -> Completion:
    counts, choice = response.usage, response.choices[0]
    usage = Usage(
        calls=1,
        input_tokens=counts.prompt_tokens,
        output_tokens=counts.completion_tokens,
        cached_tokens=getattr(counts.prompt_tokens_details, "cached_tokens", None) or 0,
        cost=response._hidden_params.get("response_cost") or None,
    )
    # A server that knows the model's syntax takes its tool calls out of the text, even if offered no tools.
    calls = "".join(
        f'<tool_call>{{"name": {json.dumps(call.function.name)}, "arguments": {call.function.arguments}}}</tool_call>'
        for call in choice.message.tool_calls or ()
    )
    thoughts = getattr(choice.message, "reasoning_content", None) or ""
    return Completion(
        (choice.message.content or "") + calls, usage, choice.finish_reason == "length", thoughts
    )
