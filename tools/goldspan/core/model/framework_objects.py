"""What LangChain and LlamaIndex return, as a run has it. Known by shape, so neither is imported."""

import re
from collections.abc import Mapping
from typing import Any

_DOCUMENT_NAMES = ("doc_id", "source", "file_path", "file_name", "filename", "url")
RANDOM_ID = re.compile(r"[0-9a-fA-F-]{32,}")
"""An id that a framework drew, such as a UUID."""
_PLAIN = (str, int, type(None))


def plain_passages(passages: object) -> object:
    """Turns each document or node of a list into its text and the name of its document."""
    if not isinstance(passages, list | tuple):
        return passages
    return [one if isinstance(one, _PLAIN) else _plain_passage(one) for one in passages]


def reply_fields(reply: object) -> object:
    """Gives the fields of a list of passages, of a query engine's response, or of a chain's output."""
    if isinstance(reply, list | tuple):
        return {"retrieved": reply}
    if hasattr(reply, "source_nodes"):
        return {"retrieved": reply.source_nodes, "answer": str(reply)}
    if isinstance(reply, Mapping) and "retrieved" not in reply:
        for name in ("context", "source_documents"):
            if isinstance(reply.get(name), list):
                answer = reply.get("answer", reply.get("result"))
                return {**reply, "retrieved": reply[name], "answer": getattr(answer, "content", answer)}
    return reply


def _plain_passage(passage: Any) -> object:
    """The `id` of a document or node is the store's own, which the manifest need not know."""
    if isinstance(passage, tuple) and len(passage) == 2 and isinstance(passage[1], float):
        passage = passage[0]  # As `similarity_search_with_score` gives it.
    if isinstance(passage, dict):
        node = passage["node"] if isinstance(passage.get("node"), dict) else passage
        if node is passage and not ("metadata" in node and ("page_content" in node or "id_" in node)):
            return passage
        own = {name: value for name, value in passage.items() if name != "id"}
        return _passage(node.get("page_content", node.get("text")), node.get("metadata")) | own
    if hasattr(passage, "page_content"):
        return _passage(passage.page_content, getattr(passage, "metadata", None))
    node = getattr(passage, "node", passage)
    if hasattr(node, "get_content"):
        text = getattr(node, "text", None)  # `get_content` may put the metadata before it.
        return _passage(node.get_content() if text is None else text, getattr(node, "metadata", None))
    return passage


def _passage(text: object, metadata: object) -> dict[str, object]:
    given = map(metadata.get, _DOCUMENT_NAMES) if isinstance(metadata, Mapping) else ()
    names = (str(name) for name in given if name and not RANDOM_ID.fullmatch(str(name)))
    return {"text": text, "doc_id": next(names, None)}
