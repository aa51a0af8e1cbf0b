"""The requests and replies of applications that many teams run."""

from typing import Any, Literal, NamedTuple

PresetName = Literal["openai", "dify", "ragflow"]


class Preset(NamedTuple):
    """What `run.request` and `run.reply` would say for one application."""

    request: dict[str, Any]
    reply: dict[str, str]


def _passages(*paths: str, success: str) -> str:
    """These servers leave the passages out when they find none, and may send an error with status 200."""
    return " || ".join([*paths, f"({success} && `[]`)"])


_MESSAGE = "choices[0].message"
_CHAT = {"messages": "{messages}", "stream": False}
_NAMED = "{text: content, doc_id: document_name}"

PRESETS: dict[PresetName, Preset] = {
    "openai": Preset(
        _CHAT,
        {
            "answer": f"{_MESSAGE}.content",
            # OpenAI's own reply has no passages. This is where Azure puts them.
            "retrieved": _passages(
                _MESSAGE + ".context.citations[].{text: content, doc_id: filepath || url}", success=_MESSAGE
            ),
        },
    ),
    "dify": Preset(
        {"query": "{question}", "inputs": {}, "response_mode": "blocking", "user": "goldspan"},
        {
            "answer": "answer",
            "retrieved": _passages(f"metadata.retriever_resources[].{_NAMED}", success="message_id"),
            "input_tokens": "metadata.usage.prompt_tokens",
            "output_tokens": "metadata.usage.completion_tokens",
            "cost": "metadata.usage.total_price",
        },
    ),
    "ragflow": Preset(
        # The model `model` is the assistant's own. Older versions read `reference` at the top.
        _CHAT | {"model": "model", "reference": True, "extra_body": {"reference": True}},
        {
            "answer": f"{_MESSAGE}.content",
            # A chat assistant lists its passages, and an agent has them in an object.
            "retrieved": _passages(
                f"{_MESSAGE}.reference[].{_NAMED}",
                f"{_MESSAGE}.reference.chunks.*.{_NAMED}",
                success=_MESSAGE,
            ),
        },
    ),
}
