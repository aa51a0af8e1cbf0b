"""Fine-tuning an encoder as a judge, and asking it. This needs the `models` extra."""

import hashlib
import os
import random
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.text.sentences import sentences
from goldspan.features.evaluate.rules.fitted import JudgedAnswer
from goldspan.features.evaluate.rules.fitting import LabelledAnswer
from goldspan.features.evaluate.rules.overlap import content_terms
from goldspan.services.extras import require
from goldspan.services.search.encoders import require_chinese

_BATCH = 8
_LEARNING_RATE = 5e-5
_WARM_UP = 0.1


class Tuning(NamedTuple):
    """Which encoder is fine-tuned, and for how long."""

    base: str
    epochs: int
    max_tokens: int


class PairClassifier:
    """An encoder that reads an answer beside its sources, and scores it from 0 to 1."""

    def __init__(self, name: str, max_tokens: int) -> None:
        require("transformers", "models", f"the model `{name}`")
        require("torch", "models", f"the model `{name}`")
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        import torch
        import transformers

        transformers.logging.set_verbosity_error()  # It warns that the new head is untrained.
        transformers.logging.disable_progress_bar()
        torch.manual_seed(0)
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._model = transformers.AutoModelForSequenceClassification.from_pretrained(
                name,
                num_labels=1,
                ignore_mismatched_sizes=True,
                use_safetensors=True,
                trust_remote_code=False,
            )
        except (OSError, ValueError) as error:
            cause = f"cannot load the model `{name}`: {str(error).strip().splitlines()[0]}"
            raise InputError.of("no-model", cause, "Give a Hugging Face name or a model's folder.") from None
        # Some encoders keep two positions for their own use.
        positions = getattr(self._model.config, "max_position_embeddings", max_tokens + 2) - 2
        self._name, self._max_tokens = name, min(max_tokens, positions)

    def train(
        self, examples: Sequence[LabelledAnswer], epochs: int, progress: Progress = no_progress
    ) -> None:
        """Fine-tunes the encoder. Its word embeddings stay as they are: they are most of its size."""
        import torch
        import transformers

        self._model.get_input_embeddings().requires_grad_(False)
        encoded, draw = self._encode([one.judged for one in examples]), random.Random(0)
        batches = [batch for _ in range(epochs) for batch in _batches(encoded, draw)]
        optimizer = torch.optim.AdamW(
            [one for one in self._model.parameters() if one.requires_grad], _LEARNING_RATE
        )
        schedule = transformers.get_linear_schedule_with_warmup(
            optimizer, int(_WARM_UP * len(batches)), len(batches)
        )
        self._model.train()
        for done, rows in enumerate(batches, 1):
            labels = torch.tensor([float(examples[row].good) for row in rows])
            logits = self._logits([encoded[row] for row in rows])
            torch.nn.functional.binary_cross_entropy_with_logits(logits, labels).backward()
            torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            progress("Fine-tuning", done, len(batches))

    def scores(self, answers: Sequence[JudgedAnswer], progress: Progress = no_progress) -> list[float]:
        """Scores each answer."""
        import torch

        encoded, found = self._encode(answers), dict[int, float]()
        self._model.eval()
        with torch.inference_mode():
            for rows in _batches(encoded, random.Random(0)):
                found |= zip(
                    rows, self._logits([encoded[row] for row in rows]).sigmoid().tolist(), strict=True
                )
                progress("Judging", len(found), len(answers))
        return [found[row] for row in range(len(answers))]

    def save(self, folder: Path) -> None:
        """Writes the weights as safetensors, with the tokeniser."""
        self._model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)

    def _encode(self, answers: Sequence[JudgedAnswer]) -> list[Any]:
        require_chinese(self._tokenizer, self._name, [one.answer for one in answers])
        return [
            self._tokenizer(_shown(one), one.answer, truncation=True, max_length=self._max_tokens)
            for one in answers
        ]

    def _logits(self, encoded: list[Any]) -> Any:
        return self._model(**self._tokenizer.pad(encoded, return_tensors="pt")).logits[:, 0]


@lru_cache(2)  # A test runner scores one item at a time.
def saved_classifier(folder: Path, digest: str, max_tokens: int) -> PairClassifier | None:
    """Loads a fine-tuned encoder, or returns None if the folder lacks the weights with this digest."""
    return PairClassifier(str(folder), max_tokens) if weights_digest(folder) == digest else None


def weights_digest(folder: Path) -> str:
    """Digests the weights in a folder."""
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _shown(judged: JudgedAnswer) -> str:
    """The sources' sentences that are most like the answer come first, since the end may be cut off."""
    said, parts = (
        content_terms(judged.answer),
        [one for source in judged.sources for one in sentences(source)],
    )
    return " ".join([*sorted(parts, key=lambda part: -len(content_terms(part) & said)), judged.question])


def _batches(encoded: Sequence[Any], draw: random.Random) -> list[list[int]]:
    """Rows of about one length go together, which saves padding."""
    rows = sorted(
        range(len(encoded)), key=lambda row: len(encoded[row]["input_ids"]) * draw.uniform(0.8, 1.2)
    )
    batches = [rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)]
    return draw.sample(batches, len(batches))
