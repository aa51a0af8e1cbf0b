"""What is asked of an LLM, and what may come back instead of a reply."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

Cause = Literal[
    "invalid",
    "cut_off",
    "prompt_cut",
    "declined",
    "rate_limited",
    "timeout",
    "server_error",
    "refused",
    "budget",
    "gave_up",
]

CAUSES: dict[Cause, str] = {
    "invalid": "the reply was not the JSON that was asked for",
    "cut_off": "the reply was cut off; raise `llm.reply_tokens`",
    "prompt_cut": "the server read only part of the prompt; give it a longer context, "
    "for Ollama with OLLAMA_CONTEXT_LENGTH",
    "declined": "the model or its filter declined the prompt",
    "rate_limited": "the server's rate limit did not end; lower `llm.concurrency`",
    "timeout": "the server did not reply in time; raise `llm.timeout`",
    "server_error": "the server failed",
    "refused": "the server refused the request",
    "budget": "the budget was spent; run this again to go on",
    "gave_up": "not asked, as the server kept failing; run this again to go on",
}

_REASONING_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_REASONING_START = re.compile(r"<(?:think|thinking|reasoning)>", re.IGNORECASE)


def without_reasoning(text: str) -> str:
    """The reply that follows a model's `<think>` block. It is empty if the block was never closed.

    The opening tag may be absent, since some chat templates put it in the prompt.
    """
    *reasoning, reply = _REASONING_END.split(text)
    if _REASONING_START.match(reply.lstrip()):
        return ""
    if reasoning and not reply.strip():  # Some applications put the block after the reply.
        return _REASONING_START.split(text)[0].strip() if _REASONING_START.search(text) else ""
    return reply.lstrip() if reasoning else reply


class Prompt(NamedTuple):
    """The two messages of one request to an LLM."""

    system: str
    """The instructions."""
    user: str
    """The material. Users' text goes here, best as JSON, so that it cannot pass for instructions."""


@dataclass(frozen=True)
class Failure:
    """Why a prompt has no reply. Failures are not cached, so the next run asks again."""

    cause: Cause
    detail: str = ""

    @property
    def passing(self) -> bool:
        """Whether the cause lies with the moment and not with the prompt."""
        return self.cause not in ("invalid", "cut_off", "prompt_cut", "declined", "refused")

    def __str__(self) -> str:
        return CAUSES[self.cause] + (f" ({self.detail})" if self.detail else "")


@dataclass
class Usage:
    """What one run of a command has spent."""

    requests: int = 0
    tokens: int = 0
    cached: int = 0

    def __str__(self) -> str:
        return f"LLM requests: {self.requests:,} ({self.tokens:,} tokens); cached replies: {self.cached:,}"
