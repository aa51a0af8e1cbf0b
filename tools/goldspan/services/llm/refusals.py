"""Telling a server's refusal of one prompt from one that every prompt would meet."""

from collections.abc import Collection, Iterator

from goldspan.core.model.errors import InputError

# OpenAI's code, and FastAPI's, for a field that the server does not take.
_NOT_TAKEN = ("unsupported_parameter", "unsupported_value", "unknown_parameter", "extra_forbidden")
_REMEDIES = {
    "temperature": "Set `llm.temperature: null` in params.yaml.",
    "response_format": "Set `llm.response_format` to `json_object`, or to `text`, in params.yaml.",
    "max_tokens": "Remove `llm.options.max_tokens` from params.yaml.",
    "max_completion_tokens": "Set `llm.options: {max_tokens: 1024}` in params.yaml.",
}
SETTINGS_TO_TRY = (
    "If the server's reason names a setting, try these under `llm` in params.yaml: `temperature: null`, "
    "`response_format: json_object` or `text`, `options: {max_tokens: 1024}`."
)


def lasting_error(
    status: int, body: object, detail: str, address: str, model: str, options: Collection[str]
) -> InputError | None:
    """Builds the error for a refusal that has nothing to do with the prompt. `body` is the error object."""
    fields = body if isinstance(body, dict) else {}
    if status == 401:
        return InputError.of("llm-key", f"{address} refused the key ({detail})", "Correct OPENAI_API_KEY.")
    if status == 403:
        remedy = "Check that this key may use this model, and from this country."
        return InputError.of("llm-key", f"{address} denied access ({detail})", remedy)
    if status == 402 or "insufficient_quota" in (fields.get("code"), fields.get("type")):
        remedy = "Add credit to the account, and run this again. The replies so far are kept."
        return InputError.of("llm-quota", f"the account at {address} has no credit left ({detail})", remedy)
    if status == 404:
        remedy = "Correct `llm.model` in params.yaml, or OPENAI_BASE_URL, which usually ends in /v1."
        return InputError.of("no-llm-model", f"{address} does not offer `{model}` ({detail})", remedy)
    for name in _refused_fields(fields) if status in (400, 422) else ():
        if name in options or name in _REMEDIES:
            remedy = f"Change `llm.options.{name}` in params.yaml." if name in options else _REMEDIES[name]
            return InputError.of("llm-setting", f"`{model}` does not take `{name}` ({detail})", remedy)
    return None


def _refused_fields(error: dict[str, object]) -> Iterator[str]:
    """A limit of tokens may be refused for one long prompt, so there the code must say more."""
    name = error.get("param")
    if name in ("temperature", "response_format") or (name and error.get("code") in _NOT_TAKEN):
        yield str(name)
    inner = error.get("message")
    problems = (inner if isinstance(inner, dict) else error).get("detail")
    for problem in problems if isinstance(problems, list) else ():
        if isinstance(problem, dict) and problem.get("type") in _NOT_TAKEN:
            yield from map(str, problem.get("loc") or ())
