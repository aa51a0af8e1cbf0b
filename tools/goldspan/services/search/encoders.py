"""Local models from sentence-transformers: embeddings, and a cross-encoder."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goldspan.core.model.errors import InputError
from goldspan.core.model.record import digest_of
from goldspan.core.text.language import is_chinese
from goldspan.services.extras import require
from goldspan.services.llm.memo import open_memo

Vectors = NDArray[np.float32]

_PROBE = "请问这份合同的等待期是多久以及申请赔偿需要提交哪些资料"
# A vocabulary without Chinese gives unknown tokens for it, or two or three bytes for each character.
_MOST_UNKNOWN = 0.1
_MOST_TOKENS_PER_CHARACTER = 1.5


class _Encoder:
    def __init__(self, kind: str, name: str, root: Path, memo: Path) -> None:
        require("sentence_transformers", "models", f"the model `{name}`")
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        import sentence_transformers

        folder = root / name
        try:
            self._model = getattr(sentence_transformers, kind)(str(folder) if folder.is_dir() else name)
        except (OSError, ValueError) as error:
            cause = f"cannot load the model `{name}`: {str(error).strip().splitlines()[0]}"
            raise InputError.of("no-model", cause, "Give a Hugging Face name or a model's folder.") from None
        self.name = name
        self._memo = memo
        # A model in a folder may be trained further under the same name.
        files = sorted(folder.rglob("*")) if folder.is_dir() else []
        self.identity = digest_of([kind, name, [file.stat().st_mtime_ns for file in files]])

    def _computed(self, job: str, inputs: Sequence[Any], compute: Callable[[list[Any]], Any]) -> Vectors:
        keys = [digest_of([self.identity, job, one]) for one in inputs]
        with open_memo(self._memo) as memo:
            known = memo.get(keys)
            if wanted := {key: one for key, one in zip(keys, inputs, strict=True) if key not in known}:
                rows = np.asarray(compute(list(wanted.values())), np.float32)
                fresh = {key: row.tobytes() for key, row in zip(wanted, rows, strict=True)}
                memo.put(fresh)
                known |= fresh
        return np.stack([np.frombuffer(known[key], np.float32) for key in keys])


def require_chinese(tokenizer: Any, name: str, texts: Sequence[str]) -> None:
    """Refuses Chinese texts for an English-only model, which would not fail but find every pair alike."""
    tokens = tokenizer.tokenize(_PROBE)
    unknown = tokens.count(tokenizer.unk_token) / len(tokens)
    if unknown <= _MOST_UNKNOWN and len(tokens) <= _MOST_TOKENS_PER_CHARACTER * len(_PROBE):
        return
    if chinese := next(filter(is_chinese, texts), None):
        cause = f'`{name}` cannot read Chinese, such as "{" ".join(chinese.split())[:30]}"'
        remedy = "Choose a multilingual model, such as one with `multilingual` or `mmarco` in its name."
        raise InputError.of("english-only-model", cause, remedy)


class Embedder(_Encoder):
    """A model that turns texts into vectors of unit length, whose product is the cosine."""

    def __init__(self, name: str, root: Path, memo: Path) -> None:
        super().__init__("SentenceTransformer", name, root, memo)

    def questions(self, texts: Sequence[str]) -> Vectors:
        """Embeds texts as questions."""
        return self._embed("encode_query", texts)

    def passages(self, texts: Sequence[str]) -> Vectors:
        """Embeds texts as passages."""
        return self._embed("encode_document", texts)

    def _embed(self, method: str, texts: Sequence[str]) -> Vectors:
        require_chinese(self._model.tokenizer, self.name, texts)
        encode = getattr(self._model, method)
        return self._computed(
            method, texts, lambda new: encode(new, normalize_embeddings=True, show_progress_bar=False)
        )


class CrossEncoder(_Encoder):
    """A model that reads a question and a passage together, and scores their relevance."""

    def __init__(self, name: str, root: Path, memo: Path) -> None:
        super().__init__("CrossEncoder", name, root, memo)
        config = self._model.config
        # The library would put an untrained head on any other model, and its scores would be noise.
        trained = any(kind.endswith(("Classification", "CausalLM")) for kind in config.architectures or [])
        if not trained or self._model.num_labels != 1:
            remedy = "Choose a reranker, which gives one score for a question and a passage."
            raise InputError.of("no-model", f"`{name}` is not a cross-encoder for relevance", remedy)

    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        """Scores each passage for the question, from 0 to 1."""

        def predict(pairs: list[tuple[str, str]]) -> Any:
            # Some models are set to give logits and some probabilities, so ask for logits.
            return self._model.predict(
                pairs, batch_size=8, activation_fn=lambda x: x, show_progress_bar=False
            )

        require_chinese(self._model.tokenizer, self.name, [question, *passages])
        logits = self._computed("logit", [(question, passage) for passage in passages], predict)
        # The logistic function, in a form that cannot overflow.
        return [float(score) for score in np.exp(-np.logaddexp(0, -logits[:, 0]))]
