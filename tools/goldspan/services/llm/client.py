"""The one LLM client: many prompts at once, cached, within a budget, each reply checked against a model.

A prompt is first looked up in the cache, by the digest of its request. Otherwise a thread sends it, and
tries again as the failure calls for: with more tokens after a reply that was cut off, with a correction
after one that does not fit the schema, and after a wait when the server is busy or down.
"""

import json
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import R, digest_of
from goldspan.core.model.replies import Failure, Prompt, Usage, without_reasoning
from goldspan.core.model.retry import Attempts, FailureStreak
from goldspan.services.extras import require
from goldspan.services.llm.lengths import LIMIT_FIELDS, ReplyLimit, was_cut
from goldspan.services.llm.memo import Memo, open_memo
from goldspan.services.llm.refusals import SETTINGS_TO_TRY
from goldspan.services.llm.settings import LlmSettings

__all__ = ["Failure", "Llm", "Prompt", "Usage"]

# So many prompts in a row that the server fails, and the rest would only wait for the same.
_FAILURES_IN_A_ROW = 8
# When so many prompts end in one of these ways before any has a reply, the fault is in the set-up.
_SET_UP_REMEDIES = {"refused": SETTINGS_TO_TRY, "cut_off": "Have the model reason less, or choose another."}


class Llm:
    """A client for one model. It has one budget, however often `ask` is called."""

    def __init__(self, settings: LlmSettings, cache: Path, model: str | None = None) -> None:
        require("openai", "llm", "calling an LLM")
        from goldspan.services.llm import endpoint as llm_endpoint

        self._api = llm_endpoint
        self._endpoint = llm_endpoint.Endpoint(settings.timeout)
        self._settings = settings
        self._cache = cache
        self._lock = threading.Lock()
        self._streak = FailureStreak(_FAILURES_IN_A_ROW)
        self._limit = ReplyLimit(settings)
        self._answered, self._hopeless = False, 0
        self.model = model or settings.model or self._endpoint.only_model()
        self.usage = Usage()

    def ask(
        self,
        prompts: Sequence[Prompt],
        reply: type[R],
        progress: Progress = no_progress,
        label: str = "Asking",
    ) -> list[R | Failure]:
        """One result for each prompt, in order. A wrong address, key or model raises InputError.

        Each valid reply is stored as it arrives, so a run that is killed or out of budget resumes.
        """
        schema = self._api.strict_schema(reply)
        requests = [self._request(prompt, reply, schema) for prompt in prompts]
        keys = list(map(digest_of, requests))
        with open_memo(self._cache) as memo:
            stored = ((key, _parse(content.decode(), reply)) for key, content in memo.get(keys).items())
            results: dict[str, R | Failure] = {key: r for key, r in stored if not isinstance(r, Failure)}
            self.usage.cached += len(results)
            self._answered |= bool(results)
            wanted = {key: request for key, request in zip(keys, requests, strict=True) if key not in results}
            total = len(results) + len(wanted)
            pool = ThreadPoolExecutor(self._settings.concurrency)
            try:
                jobs = {pool.submit(self._settle, memo, key, wanted[key], reply): key for key in wanted}
                for job in as_completed(jobs):
                    results[jobs[job]] = job.result()
                    progress(label, len(results), total)
            except BaseException:
                self._streak.stop.set()
                raise
            finally:
                pool.shutdown(cancel_futures=True)
        return [results[key] for key in keys]

    def _request(self, prompt: Prompt, reply: type[BaseModel], schema: object) -> dict[str, Any]:
        # Servers may enforce the schema without showing it to the model.
        system = f"{prompt.system}\n\nReply with one JSON object that fits this schema:\n{json.dumps(schema)}"
        request: dict[str, Any] = {
            "model": self.model,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": prompt.user}],
            "extra_body": self._settings.options,
        }
        if self._settings.temperature is not None:
            request["temperature"] = self._settings.temperature
        if (form := self._settings.response_format) == "json_schema":
            described = {"name": reply.__name__, "schema": schema, "strict": True}
            request["response_format"] = {"type": form, form: described}
        elif form == "json_object":
            request["response_format"] = {"type": form}
        return request

    def _settle(self, memo: Memo, key: str, first: dict[str, Any], reply: type[R]) -> R | Failure:
        request, limits = first, self._limit.steps()
        limit = next(limits)
        failure, attempts = Failure("gave_up"), Attempts(self._settings.retries, self._streak.stop)
        for _ in attempts:
            if not self._spend():
                return Failure("budget")
            content, retry_after = self._send(request, limit)
            result = content if isinstance(content, Failure) else _parse(content, reply)
            if not isinstance(result, Failure):
                with self._lock:
                    memo.put({key: str(content).encode()})
                    self._streak.record(failed=False)
                    self._limit.sufficed(limit)
                    self._answered = True
                return result
            failure = result
            if isinstance(content, str):
                request = request | {"messages": [*first["messages"], *_correction(content, failure)]}
            elif failure.passing:
                attempts.back_off(retry_after, rate_limited=failure.cause == "rate_limited")
            elif failure.cause != "cut_off" or not (limit := next(limits, 0)):
                break
        return self._failed(failure)

    def _send(self, request: dict[str, Any], limit: int) -> tuple[str | Failure, str]:
        """Returns the reply's text or failure, and any Retry-After header."""
        options = {name: value for name, value in request["extra_body"].items() if name not in LIMIT_FIELDS}
        try:
            outcome = self._endpoint.send(request | self._limit.fields(limit) | {"extra_body": options})
        except InputError:
            self._streak.stop.set()
            raise
        with self._lock:
            self.usage.tokens += outcome.tokens
        prompt = "\n".join(message["content"] for message in request["messages"])
        if self._settings.detect_cut_prompts and was_cut(prompt, outcome.prompt_tokens):
            return Failure("prompt_cut", f"it counted {outcome.prompt_tokens:,} tokens"), ""
        return outcome.content, outcome.retry_after

    def _spend(self) -> bool:
        requests, tokens = self._settings.request_budget, self._settings.token_budget
        with self._lock:
            if self.usage.requests >= requests or (tokens is not None and self.usage.tokens >= tokens):
                return False
            self.usage.requests += 1
            return True

    def _failed(self, failure: Failure) -> Failure:
        if failure is self._api.NO_CONNECTION and not self._endpoint.reached:
            raise self._endpoint.unreachable()
        with self._lock:
            if failure.passing:
                self._streak.record(failed=True)
            elif failure.cause in _SET_UP_REMEDIES and not self._answered:
                self._hopeless += 1
                if self._hopeless >= _FAILURES_IN_A_ROW:
                    self._streak.stop.set()
                    cause = f"the first {_FAILURES_IN_A_ROW} prompts all failed: {failure}"
                    raise InputError.of("llm-setting", cause, _SET_UP_REMEDIES[failure.cause])
        return failure


def _parse(content: str, reply: type[R]) -> R | Failure:
    """Models that no schema holds put their reasoning or a code fence around the object."""
    with suppress(ValidationError):  # The object itself may quote a reasoning tag.
        return reply.model_validate_json(content)
    content = without_reasoning(content)
    try:
        return reply.model_validate_json(content[max(content.find("{"), 0) : content.rfind("}") + 1])
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        field = ".".join(map(str, first["loc"]))
        return Failure("invalid", f"{field}: {first['msg']}" if field else "no JSON object")


def _correction(content: str, failure: Failure) -> list[dict[str, str]]:
    """At temperature 0, the same request would only bring the same reply."""
    advice = f"That does not fit the schema ({failure.detail}). Reply with the JSON object alone."
    return [{"role": "assistant", "content": content or "(nothing)"}, {"role": "user", "content": advice}]
