"""The client against the ways in which real servers refuse, limit and cut."""

import json
import os
from threading import Event

import pytest

from goldspan.core.model.errors import InputError
from goldspan.core.model.retry import Attempts
from goldspan.services.llm.client import Failure, Llm, Prompt
from goldspan.services.llm.settings import LlmSettings
from tests.llm_server import Reply, llm_server
from tests.services.llm.test_client import Echo, echo, prompts


@pytest.fixture
def client(tmp_path):
    def opened(**settings):
        return Llm(LlmSettings(**{"concurrency": 1} | settings), tmp_path / "replies.sqlite")

    return opened


def error(status, **fields):
    return Reply(status=status, raw=json.dumps({"error": fields}).encode())


def completion(message, **usage):
    return Reply(raw=json.dumps({"choices": [{"message": message}], "usage": usage}).encode())


EXTRA_FIELD = {"detail": [{"type": "extra_forbidden", "loc": ["body", "max_completion_tokens"]}]}
LASTING = [
    (error(400, message="Only 1", param="temperature", code="unsupported_value"), "`llm.temperature: null`"),
    (error(400, message="No schemas", param="response_format"), "`llm.response_format`"),
    (error(400, message="Unknown", param="top_k", code="unknown_parameter"), "`llm.options.top_k`"),
    (Reply(status=422, raw=json.dumps({"message": EXTRA_FIELD}).encode()), "{max_tokens: 1024}"),
    (error(402, message="Insufficient Balance"), "no credit left (HTTP 402: Insufficient Balance)"),
    (error(429, message="Over quota", code="insufficient_quota"), "Add credit"),
    (error(403, message="Country not supported"), "denied access (HTTP 403: Country not supported)"),
]


@pytest.mark.parametrize(("refusal", "advice"), LASTING)
def test_a_refusal_that_holds_for_every_prompt_costs_one_request(client, refusal, advice):
    with llm_server(lambda request: refusal) as server, pytest.raises(InputError) as caught:
        client(options={"top_k": 5}).ask(prompts(90), Echo)
    assert advice in str(caught.value) and len(server.requests) == 1


def test_refusals_that_name_no_field_stop_the_run_only_if_nothing_was_ever_answered(client):
    with llm_server(lambda request: echo(request) if request.user == "89" else Reply("No", 400)) as server:
        with pytest.raises(InputError, match=r"HTTP 400: No[\s\S]*temperature: null"):
            client().ask(prompts(90), Echo)
        assert len(server.requests) == 8
        client().ask(prompts(90)[89:], Echo)
        assert client().ask(prompts(90)[70:], Echo).count(Failure("refused", "HTTP 400: No")) == 19


def needing(tokens, field="max_completion_tokens"):
    return lambda request: echo(request) if request.body[field] >= tokens else Reply(finish_reason="length")


def limits(server, field="max_completion_tokens"):
    return [request.body.get(field) for request in server.requests]


def test_a_reasoning_model_gets_room_and_only_the_first_prompt_pays_for_finding_it(client):
    with llm_server(needing(25_000)) as server:
        assert [reply.text for reply in client().ask(prompts(3), Echo)] == list("012")
    assert limits(server) == [1024, 2048, 8192, 32768, 32768, 32768]


def test_a_request_that_was_cut_off_is_never_sent_again_unchanged(client):
    with llm_server(needing(10**6)) as server:
        assert client(reply_tokens=20_000).ask(prompts(1), Echo) == [Failure("cut_off")]
    assert limits(server) == [20_000, 32768]


@pytest.mark.parametrize(("more", "sent"), [({}, [500, 1000]), ({"reply_tokens": 8000}, [8000])])
def test_max_tokens_takes_the_place_of_the_newer_field(client, more, sent):
    with llm_server(needing(900, "max_tokens")) as server:
        assert client(options={"max_tokens": 500}, **more).ask(prompts(1), Echo) == [Echo(text="0")]
    assert limits(server, "max_tokens") == sent
    assert not any("max_completion_tokens" in request.body for request in server.requests)


def test_null_sends_no_limit(client):
    with llm_server(echo) as server:
        client(options={"max_completion_tokens": None}).ask(prompts(1), Echo)
    assert not {"max_tokens", "max_completion_tokens"} & server.requests[0].body.keys()


def test_the_waits_after_a_rate_limit_outlast_a_minute():
    waits = []

    class Clock(Event):
        def wait(self, timeout=None):
            waits.append(timeout)

    attempts = Attempts(3, Clock())
    for _ in attempts:
        attempts.back_off(rate_limited=True)
    assert 60 < sum(waits) < 90


def test_a_model_that_declines_is_asked_once(client):
    with llm_server(lambda request: completion({"content": None, "refusal": "I can't."})) as server:
        assert client().ask(prompts(1), Echo) == [Failure("declined", "I can't.")]
    assert len(server.requests) == 1


def test_the_query_of_an_address_follows_the_path(client):
    with llm_server(echo) as server:
        os.environ["OPENAI_BASE_URL"] = f"{server.url}/deployments/d?api-version=2024-10-21"
        client(model="d").ask(prompts(1), Echo)
    assert server.requests[0].path == "/v1/deployments/d/chat/completions?api-version=2024-10-21"


@pytest.mark.parametrize(
    ("text", "counted", "cut"),
    [
        ("住宿费每晚" * 1200, 2050, True),
        ("住宿费每晚" * 1200, 4096, True),
        ("住宿费每晚" * 1200, 3500, False),
        ("the hotel cap " * 2000, 4000, True),
        ("the hotel cap " * 2000, 6100, False),
        ("the hotel cap " * 2000, 10, False),
    ],
    ids=range(6),
)
def test_a_reply_to_a_prompt_that_the_server_cut_is_neither_used_nor_kept(client, text, counted, cut):
    asked, reply = (
        [Prompt("Judge it.", text)],
        completion({"content": '{"text": "ok"}'}, prompt_tokens=counted),
    )
    with llm_server(lambda request: reply) as server:
        [first] = client().ask(asked, Echo)
        assert client(detect_cut_prompts=False).ask(asked, Echo) == [Echo(text="ok")]
    assert ("OLLAMA_CONTEXT_LENGTH" in str(first), len(server.requests)) == (cut, 1 + cut)
