"""`prelabel`: proposing evidence for questions that have none."""

from goldspan.features.prelabel.candidates import by_words
from goldspan.features.prelabel.raters import llm_judge
from goldspan.features.prelabel.rules.grades import PASSAGES_PER_PROMPT, quoted_place

__all__ = ["PASSAGES_PER_PROMPT", "by_words", "llm_judge", "quoted_place"]
