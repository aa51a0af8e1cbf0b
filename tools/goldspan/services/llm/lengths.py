"""How long a reply may be, and whether a server has read the whole prompt."""

from collections.abc import Iterator
from typing import Any

from goldspan.core.text.normalize import WORD
from goldspan.services.llm.settings import LlmSettings

LIMIT_FIELDS = ("max_tokens", "max_completion_tokens")
# OpenAI advises room for 25,000 tokens of reasoning.
_LONGEST_REPLY = 32_768
# No server has a smaller context, so a lower count is a gateway's placeholder.
_SMALLEST_CONTEXT = 500
# No tokenizer in use gives fewer tokens for a spaced word, or for a Han character.
_FEWEST_FOR_WORD, _FEWEST_FOR_CHARACTER = 0.9, 0.45
# Ollama cuts a prompt to its context, or to two tokens more than half of it.
_CUT_LENGTHS = frozenset(2**power + more for power in range(11, 18) for more in (0, 2))


class ReplyLimit:
    """The field that limits a reply, and the limit that a prompt starts with."""

    def __init__(self, settings: LlmSettings) -> None:
        options = settings.options
        self._fields = [name for name in LIMIT_FIELDS if options.get(name) is not None]
        given = [value for name in self._fields if isinstance(value := options[name], int)]
        if "reply_tokens" in settings.model_fields_set or not given:
            given.append(settings.reply_tokens)
        self._first = max(given)
        if not self._fields and "max_completion_tokens" not in options:
            self._fields = ["max_completion_tokens"]

    def steps(self) -> Iterator[int]:
        """Yields the limits to try: the first, twice that, and then four times as much each time."""
        limit, factor = self._first, 2
        yield limit
        while self._fields and limit < _LONGEST_REPLY:
            limit, factor = min(limit * factor, _LONGEST_REPLY), 4
            yield limit

    def sufficed(self, limit: int) -> None:
        """Starts later prompts at a limit that one has needed, so that each is not first cut off."""
        self._first = max(self._first, limit)

    def fields(self, limit: int) -> dict[str, Any]:
        """Gives the limit as the server is told it."""
        return dict.fromkeys(self._fields, limit)


def was_cut(prompt: str, counted: int) -> bool:
    """Whether the number of tokens that a server counted shows that it dropped part of the prompt."""
    if counted < _SMALLEST_CONTEXT:
        return False
    fewest = sum(
        _FEWEST_FOR_CHARACTER if word["unspaced"] else _FEWEST_FOR_WORD for word in WORD.finditer(prompt)
    )
    return counted < fewest or (counted in _CUT_LENGTHS and counted < 2 * fewest)
