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

from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import R, digest_of
from goldspan.core.model.replies import Failure, Prompt, Usage, without_reasoning
from goldspan.core.model.retry import Attempts, FailureStreak
from goldspan.services.extras import require
from goldspan.services.llm.memo import Memo, open_memo
from goldspan.services.llm.settings import LlmSettings

__all__ = ["Failure", "Llm", "Prompt", "Usage"]

# So many prompts in a row that the server fails, and the rest would only wait for the same.
_FAILURES_IN_A_ROW = 8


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
        request = first = first | {"max_completion_tokens": self._settings.reply_tokens}
        failure, attempts = Failure("gave_up"), Attempts(self._settings.retries, self._streak.stop)
        for _ in attempts:
            if not self._spend():
                return Failure("budget")
            content, tokens, retry_after = self._endpoint.send(request)
            result = content if isinstance(content, Failure) else _parse(content, reply)
            with self._lock:
                self.usage.tokens += tokens
                if not isinstance(result, Failure):
                    memo.put({key: str(content).encode()})
                    self._streak.record(failed=False)
                    return result
            failure = result
            if failure.cause == "refused":
                break
            if failure.cause == "cut_off":
                request = request | {"max_completion_tokens": 2 * self._settings.reply_tokens}
            elif isinstance(content, str):
                request = request | {"messages": [*first["messages"], *_correction(content, failure)]}
            else:
                attempts.back_off(retry_after)
        return self._failed(failure)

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
        if failure.passing:
            with self._lock:
                self._streak.record(failed=True)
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
