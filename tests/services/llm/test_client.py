import os
import subprocess
import sys
import threading
import time

import pytest
from pydantic import BaseModel

from goldspan.core.model.errors import InputError
from goldspan.services.llm.client import Failure, Llm, Prompt
from goldspan.services.llm.settings import LlmSettings
from tests.llm_server import KEY, Reply, llm_server


class Echo(BaseModel):
    text: str


def echo(request):
    return {"text": request.user}


def prompts(count):
    return [Prompt("Repeat it.", str(number)) for number in range(count)]


@pytest.fixture
def client(tmp_path):
    return lambda **settings: Llm(LlmSettings(**settings), tmp_path / "replies.sqlite")


def test_replies_keep_their_order_and_each_prompt_is_paid_for_once(client):
    asked = [*prompts(5), Prompt("Repeat it.", "3"), Prompt("Repeat it.", "𠮷🚀 等待期")]
    shown = []
    with llm_server(echo) as server:
        first = client().ask(asked, Echo, lambda *step: shown.append(step))
        again = (llm := client()).ask(asked, Echo)
    assert [reply.text for reply in first] == [prompt.user for prompt in asked]
    assert again == first
    assert (len(server.requests), llm.usage.requests, llm.usage.cached) == (6, 0, 6)
    assert shown[-1] == ("Asking", 6, 6)


def test_another_model_does_not_share_the_cache(client):
    with llm_server(echo) as server:
        for model in ("small", "large"):
            client(model=model).ask(prompts(1), Echo)
    assert [request.body["model"] for request in server.requests] == ["small", "large"]


def test_requests_run_at_once(client):
    together = threading.Barrier(3, timeout=20)
    with llm_server(lambda request: {"text": str(together.wait())}):
        replies = client(concurrency=3, retries=0).ask(prompts(3), Echo)
    assert sorted(reply.text for reply in replies) == ["0", "1", "2"]


FAULTS = [
    ("rate_limited", Reply("Slow down", 429, {"Retry-After": "0"})),
    ("server_error", Reply("Overloaded", 503)),
    ("server_error", Reply(raw=b"<html>Sign in</html>")),
    ("server_error", Reply(raw=b'{"choices": []}')),
    ("timeout", Reply({"text": "late"}, delay=3)),
    ("cut_off", Reply('{"text": "half', finish_reason="length")),
    ("invalid", Reply("I would rather not.")),
    ("invalid", Reply({"text": 5})),
    ("invalid", Reply('{"text": "\\ud800"}')),
    ("invalid", Reply('{"text": ' + "[" * 5000 + "}")),
]


@pytest.mark.parametrize(("cause", "fault"), FAULTS)
def test_a_fault_is_tried_again_a_bounded_number_of_times_and_never_cached(client, cause, fault):
    settings = {"retries": 1, "timeout": 1 if cause == "timeout" else 30}
    with llm_server(lambda request: fault if request.attempt < 3 else echo(request)) as server:
        [failure] = client(**settings).ask(prompts(1), Echo)
        assert (failure.cause, len(server.requests)) == (cause, 2)
        assert client(**settings).ask(prompts(1), Echo) == [Echo(text="0")]


def test_a_retry_mends_what_went_wrong(client):
    script = [
        Reply("{", finish_reason="length"),
        {"txet": "x"},
        '<think>{?}</think>```json\n{"text": "ok"}```',
    ]
    with llm_server(lambda request: script[request.attempt]) as server:
        assert client(reply_tokens=50).ask(prompts(1), Echo) == [Echo(text="ok")]
    assert [request.body["max_completion_tokens"] for request in server.requests] == [50, 100, 100]
    assert "text: Field required" in server.requests[2].body["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("content", "text"),
    [('I should give {text}.\n</think>\n{"text": "ok"}', "ok"), ('{"text": "a </think> b"}', "a </think> b")],
)
def test_reasoning_may_have_only_its_closing_tag(client, content, text):
    with llm_server(lambda request: content) as server:
        assert client().ask(prompts(1), Echo) == [Echo(text=text)]
    assert len(server.requests) == 1


def test_it_waits_as_long_as_the_server_asks(client):
    times = []

    def script(request):
        times.append(time.monotonic())
        return echo(request) if request.attempt else Reply(status=429, headers={"Retry-After": "0.3"})

    with llm_server(script):
        client().ask(prompts(1), Echo)
    assert times[1] - times[0] >= 0.3


def test_one_bad_prompt_spoils_no_other_and_the_key_is_not_repeated(client):
    faults = {"1": Reply(f"Too long for {KEY}", 400), "2": Reply(hang_up=True)}
    with llm_server(lambda request: faults.get(request.user) or echo(request)) as server:
        replies = client(concurrency=1, retries=2).ask(prompts(4), Echo)
    assert replies[1] == Failure("refused", "HTTP 400: Too long for ***")
    assert (replies[2].cause, replies[3].text, len(server.requests)) == ("server_error", "3", 6)


@pytest.mark.parametrize("budget", [{"request_budget": 3}, {"token_budget": 300, "concurrency": 1}])
def test_a_spent_budget_stops_the_run_and_the_next_goes_on(client, budget):
    with llm_server(echo) as server:
        first = client(**budget).ask(prompts(5), Echo)
        second = client(**budget).ask(prompts(5), Echo)
    assert first.count(Failure("budget")) == 2
    assert ([reply.text for reply in second], len(server.requests)) == (list("01234"), 5)


def test_it_gives_up_on_a_server_that_keeps_failing(client):
    with llm_server(lambda request: Reply(status=500)) as server:
        replies = client(concurrency=1, retries=0).ask(prompts(100), Echo)
    assert (len(server.requests), replies[-1]) == (8, Failure("gave_up"))


def test_a_killed_run_keeps_its_replies(client, tmp_path):
    program = (
        "import sys; from tests.services.llm.test_client import *;"
        "Llm(LlmSettings(concurrency=1), sys.argv[1]).ask(prompts(5), Echo)"
    )

    def script(request):
        if (request.user, request.attempt) == ("3", 0):
            child.kill()
        return echo(request)

    with llm_server(script) as server:
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        child = subprocess.Popen(
            [sys.executable, "-c", program, tmp_path / "replies.sqlite"], env=environment
        )
        child.wait()
        client(concurrency=1).ask(prompts(5), Echo)
    assert [request.user for request in server.requests] == list("012334")


def refusal(client, **settings):
    with pytest.raises(InputError) as caught:
        client(**settings).ask(prompts(20), Echo)
    return str(caught.value)


def test_faults_of_the_set_up_are_one_clear_error(client, tmp_path):
    with llm_server(lambda request: Reply("No such model", 404), models=("a", "b")) as server:
        assert "Among them: a, b." in refusal(client)
        assert "does not offer `c`" in refusal(client, model="c")
        os.environ["OPENAI_API_KEY"] = "wrong"
        assert f"{server.url} refused the key" in refusal(client, model="a")
        os.environ["OPENAI_API_KEY"] = "密钥"
        assert "[llm-key]" in refusal(client, model="a")
        os.environ["OPENAI_API_KEY"] = KEY
        (tmp_path / "replies.sqlite").write_text("damaged" * 100)
        assert "delete it" in refusal(client, model="a")


def test_a_server_that_is_down_is_named_without_its_password(client):
    with llm_server(lambda request: Reply(hang_up=True)) as server:
        os.environ["OPENAI_BASE_URL"] = server.url.replace("//", "//me:hidden@")
        server.RequestHandlerClass = lambda *arguments: None
        for model in (None, "a"):
            assert f"no LLM server answers at {server.url} " in refusal(client, model=model)


@pytest.mark.parametrize("address", ["", "localhost/v1", "http://", "http://host:port"])
def test_there_is_no_default_address(client, monkeypatch, address):
    monkeypatch.setenv("OPENAI_BASE_URL", address)
    with pytest.raises(InputError, match="OPENAI_BASE_URL is not"):
        client(model="a")
