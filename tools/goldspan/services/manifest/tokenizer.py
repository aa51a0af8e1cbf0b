"""Hugging Face tokenizers, for sizes in tokens."""

import os
from functools import cache
from pathlib import Path

from goldspan.core.chunking.rulers import Tokenize
from goldspan.core.model.errors import InputError
from goldspan.services.extras import require


def tokenizer_definition(name: str, root: Path) -> str:
    """Loads the tokenizer as JSON, from a file in the repository or by its name on the hub."""
    require("tokenizers", "tokens", "`chunking.tokenizer`")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from tokenizers import Tokenizer

    path = root / name / "tokenizer.json" if (root / name).is_dir() else root / name
    try:
        loaded = Tokenizer.from_file(str(path)) if path.suffix == ".json" else Tokenizer.from_pretrained(name)
    except Exception as error:  # The library raises the base class.
        cause = f"cannot load the tokenizer `{name}`: {str(error).splitlines()[0]}"
        remedy = "Set `chunking.tokenizer` to a model's name, or to the path of a tokenizer.json."
        raise InputError.of("tokenizer", cause, remedy, file="params.yaml") from None
    # Many come set to pad and truncate, which would falsify every count.
    loaded.no_padding()
    loaded.no_truncation()
    return str(loaded.to_str())


@cache
def tokenize_with(definition: str) -> Tokenize:
    """Makes a function that finds the tokens of a text, from a tokenizer's JSON."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(definition)
    return lambda text: tokenizer.encode(text, add_special_tokens=False).offsets
