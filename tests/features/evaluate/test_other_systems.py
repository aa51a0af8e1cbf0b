"""Applications and frameworks that `run` calls as they are."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import goldspan
from tests.features.evaluate.scored import AUDIT, CAP, by_id
from tests.repository import item

ANSWER = "140 EUR a night."
NAMED = {"content": CAP, "document_name": "policy.md", "id": "4b8935ac", "document_id": "4bdd2ff6"}
USAGE = {"prompt_tokens": 9, "completion_tokens": 3}


def chat(**fields):
    return {"choices": [{"message": {"role": "assistant", "content": ANSWER, **fields}}], "usage": USAGE}


def dify(**metadata):
    usage = USAGE | {"total_price": "0.0012"}
    return {
        "event": "message",
        "message_id": "m1",
        "answer": ANSWER,
        "metadata": {"usage": usage, **metadata},
    }


class Application(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers, body))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.reply).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def application(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Application) as served:
        served.requests = []
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("GOLDSPAN_SYSTEM_URL", f"http://127.0.0.1:{served.server_port}/chat")
        yield served
        served.shutdown()


@pytest.mark.parametrize(
    ("preset", "reply", "recall"),
    [
        ("openai", chat(context={"citations": [{"content": CAP, "filepath": "/srv/docs/policy.md"}]}), 1),
        ("openai", chat(), 0),
        ("dify", dify(retriever_resources=[NAMED]), 1),
        ("dify", dify(), 0),
        ("ragflow", chat(reference=[NAMED]), 1),
        ("ragflow", chat(reference={"chunks": {"20": NAMED}, "doc_aggs": {}}), 1),
    ],
)
def test_a_preset_reads_its_applications_reply(desk, application, preset, reply, recall):
    application.reply = reply
    desk.configure(run={"system": "http", "preset": preset, "request": {"user": "tester"}})
    ran = desk.goldspan("run")
    cap = by_id(desk.goldspan("score", ran.out.strip(), "--format", "json").json)["cap"]
    assert (cap["answer"], cap["metrics"]["recall@1"], cap["usage"]["tokens"]) == (ANSWER, recall, 12)
    assert ("`run.reply.retrieved` found nothing" in ran.err) == (not recall)
    [body] = [body for _, body in application.requests if "What is the lodging cap?" in str(body)]
    assert body["user"] == "tester" and (body.get("stream") is False or body["response_mode"] == "blocking")


def test_an_error_with_status_200_is_no_empty_reply(desk, application):
    application.reply = {"code": 102, "message": "No such chat."}
    desk.configure(run={"system": "http", "preset": "ragflow"})
    assert "No such chat." in desk.goldspan("run", code=2).err


def test_headers_come_from_the_environment_and_unsent_turns_are_named(desk, application, monkeypatch):
    application.reply = dify(retriever_resources=[NAMED])
    desk.put(item("more", CAP, question="And there?", history=[{"role": "user", "content": "Lodging?"}]))
    desk.configure(run={"system": "http", "preset": "dify", "headers": {"X-Api-Key": "TEAM_RAG_KEY"}})
    assert "`run.headers.X-Api-Key` names is not set" in desk.goldspan("run", code=2).err
    assert not application.requests
    monkeypatch.setenv("TEAM_RAG_KEY", "open-sesame")
    ran = desk.goldspan("run")
    assert {headers["X-Api-Key"] for headers, _ in application.requests} == {"open-sesame"}
    assert "asked without the history" in ran.err and "open-sesame" not in desk.read(ran.out.strip())


def outcome(result):
    row = result.to_pandas().set_index("id")
    return row.loc["cap", "recall@10"], row.loc["cap", "no_leak"]


def test_a_langchain_retriever_and_its_documents_work_unwrapped(desk):
    documents = pytest.importorskip("langchain_core.documents")
    retrievers = pytest.importorskip("langchain_core.retrievers")
    found = [
        documents.Document(
            CAP, id="0b1f4c1e-3c55-4f0e-9a52-6f1d2b7c8e90", metadata={"source": "/srv/policy.md"}
        ),
        documents.Document("Text from another parser.", metadata={"source": "C:\\docs\\audit.md"}),
    ]

    class Fixed(retrievers.BaseRetriever):
        def _get_relevant_documents(self, query):
            return found if "lodging cap" in query else []

    repo = goldspan.open(desk.root)
    assert outcome(repo.evaluate(Fixed())) == (1, 0)
    assert outcome(repo.evaluate(lambda question: {"context": found[:1], "answer": ANSWER})) == (1, 1)
    assert outcome(repo.evaluate(lambda question: [(found[0], 0.8)])) == (1, 1)
    assert outcome(repo.score([{"id": "cap", "retrieved": found}])) == (1, 0)


LLAMA = f"""
from llama_index.core.query_engine import RetrieverQueryEngine
from llama_index.core.base.response.schema import Response
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, TextNode

nodes = [
    NodeWithScore(node=TextNode(text={CAP!r}, metadata={{"file_name": "policy.md"}}), score=0.9),
    NodeWithScore(node=TextNode(text={AUDIT!r}), score=0.1),
]

class Fixed(BaseRetriever):
    def _retrieve(self, query_bundle):
        return nodes

class Engine(RetrieverQueryEngine):
    def __init__(self):
        super(RetrieverQueryEngine, self).__init__(None)

    def _query(self, query_bundle):
        return Response({ANSWER!r}, nodes)

retriever, engine = Fixed(), Engine()
"""


@pytest.mark.slow
def test_a_llamaindex_retriever_and_query_engine_work_unwrapped(desk):
    pytest.importorskip("llama_index.core")
    desk.write("llama_team.py", LLAMA)
    for name, answer in (("retriever", None), ("engine", ANSWER)):
        path = desk.goldspan("run", "--system", f"llama_team:{name}").out.strip()
        cap = by_id(desk.goldspan("score", path, "--format", "json").json)["cap"]
        assert (cap["metrics"]["recall@1"], cap["blame"], cap.get("answer")) == (1, "permission", answer)
    rows = [{"id": "cap", "retrieved": sys.modules.pop("llama_team").nodes}]
    assert outcome(goldspan.open(desk.root).score(rows)) == (1, 0)
