"""One request to an OpenAI-compatible server, and what its outcome means."""

import os
import re
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import openai
from pydantic import BaseModel, Field, ValidationError

from goldspan.core.model.errors import InputError
from goldspan.core.model.replies import Failure
from goldspan.services.credentials import key_in, without_login
from goldspan.services.llm.refusals import lasting_error

_LONGEST_DETAIL = 200
_UNLISTED_MODEL = "default"


class HttpOutcome(NamedTuple):
    """What one request brought: its text or failure, its cost, and any Retry-After header."""

    content: str | Failure
    tokens: int = 0
    retry_after: str = ""
    prompt_tokens: int = 0


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int | None = None
    prompt_tokens: int | None = None


class _Completion(BaseModel):
    """The part of a chat completion that we use. The library checks none of it."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _Listed(BaseModel):
    id: str


class _Listing(BaseModel):
    data: list[_Listed]


class Endpoint:
    """The server at OPENAI_BASE_URL."""

    def __init__(self, timeout: float) -> None:
        url = os.environ.get("OPENAI_BASE_URL", "").strip()
        self._key = key_in("OPENAI_API_KEY", "llm-key")
        # The library would fall back on OpenAI's own address, and send documents where nobody chose.
        if not re.fullmatch(r"https?://([^\s/]*@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/\S*)?", url):
            cause = f"OPENAI_BASE_URL is {'not an http or https address' if url else 'not set'}"
            remedy = "Set it to an OpenAI-compatible server's address, which usually ends in /v1."
            raise InputError.of("no-llm", cause, remedy)
        base, _, query = url.partition("?")
        self.address, self.reached = without_login(url).partition("?")[0], False
        self._client = openai.OpenAI(
            base_url=base,
            default_query=dict(parse_qsl(query)),
            api_key=self._key or "none",
            timeout=timeout,
            max_retries=0,
        )

    def only_model(self) -> str:
        """The model of a server that has one."""
        try:
            listing = _Listing.model_validate_json(self._client.models.with_raw_response.list().content)
        except openai.APIConnectionError:
            raise self.unreachable() from None
        except (openai.APIStatusError, ValidationError):
            return _UNLISTED_MODEL
        names = sorted(model.id for model in listing.data)
        if len(names) > 1:
            remedy = f"Set `llm.model` in params.yaml. Among them: {', '.join(names[:10])}."
            raise InputError.of("no-llm-model", f"{self.address} has several models", remedy)
        return names[0] if names else _UNLISTED_MODEL

    def send(self, request: dict[str, Any]) -> HttpOutcome:
        """Sends one request. Raises InputError where every other request would fail the same way."""
        try:
            raw = self._client.chat.completions.with_raw_response.create(**request).content
        except openai.APITimeoutError:
            return HttpOutcome(Failure("timeout"))
        except openai.APIConnectionError:
            return HttpOutcome(NO_CONNECTION)
        except openai.APIStatusError as error:
            self.reached = True
            return self._refused(error, request)
        self.reached = True
        try:
            completion = _Completion.model_validate_json(raw)
        except ValidationError:
            return HttpOutcome(Failure("server_error", "its reply is not a chat completion"))
        usage = completion.usage or _Usage()
        content = self._content(completion.choices[0])
        return HttpOutcome(content, usage.total_tokens or 0, prompt_tokens=usage.prompt_tokens or 0)

    def unreachable(self) -> InputError:
        """Builds the error for a server that does not answer."""
        remedy = "Start the server, or correct OPENAI_BASE_URL."
        return InputError.of("llm-unreachable", f"no LLM server answers at {self.address}", remedy)

    def _content(self, choice: _Choice) -> str | Failure:
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return Failure("declined", self._quotable(choice.message.refusal))
        return Failure("cut_off") if choice.finish_reason == "length" else choice.message.content or ""

    def _quotable(self, said: object) -> str:
        text = str(said or "")
        return " ".join((text.replace(self._key, "***") if self._key else text).split())[:_LONGEST_DETAIL]

    def _refused(self, error: openai.APIStatusError, request: dict[str, Any]) -> HttpOutcome:
        status, body = error.status_code, error.body
        said = self._quotable(body.get("message", body.get("detail")) if isinstance(body, dict) else body)
        detail = f"HTTP {status}: {said}" if said else f"HTTP {status}"
        if lasting := lasting_error(
            status, body, detail, self.address, request["model"], request["extra_body"]
        ):
            raise lasting
        if status == 429 or status == 408 or status >= 500:
            failure = Failure("rate_limited" if status == 429 else "server_error", detail)
            return HttpOutcome(failure, retry_after=error.response.headers.get("retry-after", ""))
        return HttpOutcome(Failure("refused", detail))


NO_CONNECTION = Failure("server_error", "the connection failed")


def strict_schema(reply: type[BaseModel]) -> dict[str, object]:
    """The JSON Schema in the narrow form that OpenAI's structured output accepts."""
    return openai.pydantic_function_tool(reply)["function"]["parameters"]
