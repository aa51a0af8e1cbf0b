"""Optional: real models. They show that the protocols fit, not that the labels are good."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from importlib.util import find_spec

import httpx
import pytest
from pydantic import BaseModel

from goldspan.core.model.errors import InputError
from goldspan.services.llm.client import Failure, Llm, Prompt
from goldspan.services.llm.settings import LlmSettings

needs_torch = pytest.mark.skipif(
    find_spec("sentence_transformers") is None, reason="needs the `models` extra, and downloads models"
)


@pytest.fixture
def llama_server(monkeypatch):
    program, model = shutil.which("llama-server"), os.environ.get("GOLDSPAN_TEST_GGUF")
    if not (program and model):
        pytest.skip("needs llama-server on PATH, and a chat model's file in GOLDSPAN_TEST_GGUF")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --offline --threads 1 --ctx-size 1024 --api-key local-key"
    with subprocess.Popen([program, "--model", model, *options.split()]) as server:
        try:
            for _ in range(600):
                assert server.poll() is None, "llama-server stopped"
                with suppress(httpx.TransportError):
                    if httpx.get(f"http://127.0.0.1:{port}/health").is_success:
                        break
                time.sleep(0.2)
            monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
            monkeypatch.setenv("OPENAI_API_KEY", "local-key")
            yield
        finally:
            server.terminate()


class Capital(BaseModel):
    city: str


def test_the_client_against_llama_cpp(llama_server, tmp_path, monkeypatch):
    def ask(question, **settings):
        llm = Llm(LlmSettings(retries=0, **settings), tmp_path / "replies.sqlite")
        return llm.ask([Prompt("Name the capital.", question)], Capital)[0], llm.usage

    reply, usage = ask("What is the capital of France?")
    assert isinstance(reply, Capital) and usage.tokens > 0
    assert ask("What is the capital of France?")[1].cached == 1
    assert ask("What is the capital of Peru?", reply_tokens=2)[0] == Failure("cut_off")
    assert ask("Too long. " * 2000)[0].cause == "refused"
    monkeypatch.setenv("OPENAI_API_KEY", "another-key")
    with pytest.raises(InputError, match="refused the key"):
        ask("What is the capital of Chad?")


def ask(repo, **questions):
    rows = ({"id": key, "question": question, "status": "draft"} for key, question in questions.items())
    repo.put(*rows, split="inbox")


@needs_torch
def test_the_default_cross_encoder_labels_both_languages(library):
    ask(library, en="What is the cap on lodging in Germany?", zh="合同的等待期是多少天？")
    library.goldspan("prelabel", "--judge", "cross-encoder")
    made = {key: row["evidence"][0]["doc_id"] for key, row in library.items("inbox").items()}
    assert made == {"en": "travel.md", "zh": "terms.txt"}


@needs_torch
def test_embeddings_find_what_shares_no_word_and_keep_to_the_askers_rights(library):
    ask(library, zh="德国酒店一晚最多报销多少钱？")
    model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    library.configure(prelabel={"spot_check": 1})
    library.goldspan("prelabel", "--embeddings", model, "--judge", "cold-start", "--threshold", 0.4)
    [row] = library.rows("testsets/main/candidates.jsonl")
    spans = [candidate["span"] for candidate in row["candidates"]]
    assert "Germany" in spans[0]["quote"] and spans[0]["proposed_by"] == ["embeddings"]
    assert "board/pay.md" not in {span["doc_id"] for span in spans}
    assert library.items("inbox")["zh"]["labelled_by"] == f"cold-start:{model}"


@needs_torch
@pytest.mark.parametrize(
    ("settings", "code"),
    [
        (
            {"judge": "cross_encoder", "cross_encoder": "cross-encoder/ms-marco-MiniLM-L6-v2"},
            "english-only-model",
        ),
        ({"embeddings": "sentence-transformers/all-MiniLM-L6-v2"}, "english-only-model"),
        ({"judge": "cross_encoder", "cross_encoder": "sentence-transformers/all-MiniLM-L6-v2"}, "no-model"),
        ({"embeddings": "./corpus"}, "no-model"),
    ],
)
def test_an_unfit_model_is_an_error_and_changes_nothing(library, settings, code):
    ask(library, zh="合同的等待期是多少天？")
    library.configure(prelabel=settings)
    before = library.snapshot()
    assert f"[{code}]" in library.goldspan("prelabel", code=2).err
    assert library.snapshot() == before
