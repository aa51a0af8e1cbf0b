"""An item as a spreadsheet's row, and back: headers and values in English or Chinese."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Any, get_args

from goldspan.core.model.item import Claim, Item
from goldspan.core.model.record import digest_of
from goldspan.features.exchange.formats.behavior_words import behavior_named
from goldspan.features.exchange.formats.cells import structured, text_list
from goldspan.features.exchange.formats.incoming import Quote, clean
from goldspan.services.tables.reader import Columns, Row

MOST_QUOTES = 30
FIELDS = {
    "id": ["item_id", "question_id", "qid", "编号", "问题编号"],
    "question": [
        "query",
        "questions",
        "user_input",
        "问题",
        "提问",
        "问句",
        "用户问题",
        "测试问题",
        "题目",
        "問題",
        "user_question",
        "test_question",
        "input",
    ],
    "ground_truth_answer": [
        # Beside a correct answer, a plain answer is what the system said.
        *("correct_answer", "right_answer", "正确答案"),
        *("answer", "ground_truth", "reference_answer", "expected_answer", "gold_answer", "answers"),
        *("标准答案", "参考答案", "答案", "期望答案", "回答", "標準答案"),
        *("ideal_answer", "golden_answer", "expected_response", "expected_output"),
    ],
    "expected_behavior": ["expected_behaviour", "behavior", "behaviour", "期望行为", "预期行为"],
    "query_type": ["answer_type", "question_type", "type", "问题类型", "类型", "题型"],
    "difficulty": ["难度", "难度等级", "難度"],
    "attack": ["对抗方式", "攻击类型"],
    "hallucination_risk": ["risk", "幻觉风险", "风险", "风险等级"],
    "key_points": ["要点", "关键点", "答案要点"],
    "forbidden_claims": ["禁止内容", "禁止说法"],
    "history": ["历史对话", "对话历史"],
    "role": ["asker.role", "角色"],
    "scopes": ["asker.scopes", "权限"],
    "data_source": ["数据来源"],
    "labelled_by": ["labeled_by"],
    "group": ["分组"],
    "tags": ["标签"],
    "status": ["状态"],
    "created_at": ["创建时间", "创建日期"],
    "notes": ["note", "comments", "comment", "备注"],
}
_QUOTE = ["quote", "quotes", "evidence_quote", "evidence_text", "passage", "excerpt", "context"]
_QUOTE += ["supporting_quote", "supporting_text", "source_quote", "source_text", "exact_quote"]
_QUOTE_ZH = [
    "证据",
    "原文",
    "引文",
    "依据",
    "引用",
    "证据原文",
    "原文依据",
    "原文引用",
    "引用原文",
    "原文片段",
    "證據",
]
_DOCUMENT = ["doc_id", "doc", "file", "file_name", "source_document", "source_file", "source"]
_DOCUMENT += ["documents", "document_name", "document_title", "source_doc", "policy"]
_DOCUMENT_ZH = ["文档", "文件", "来源文档", "文档名", "文档名称", "文件名", "出处", "来源"]
_NUMBERED = {
    "evidence": ["evidence", *_QUOTE, *_QUOTE_ZH],
    "document": ["document", *_DOCUMENT, *_DOCUMENT_ZH],
    "start_char": ["start_char"],
}
_CHINESE = {
    "expected_behavior": {
        "回答": "answer",
        "澄清": "clarify",
        "追问": "clarify",
        "无法回答": "abstain",
        "拒绝": "refuse",
    },
    "query_type": {
        "事实": "factual",
        "推理": "reasoning",
        "多跳": "multi_hop",
        "不可回答": "unanswerable",
        "无答案": "unanswerable",
        "无法回答": "unanswerable",
        "multihop": "multi_hop",
    },
    "difficulty": {
        "简单": "easy",
        "容易": "easy",
        "易": "easy",
        "中等": "medium",
        "中": "medium",
        "困难": "hard",
        "难": "hard",
        "对抗": "adversarial",
    },
    "attack": {"同义词": "synonym", "否定": "negation", "多跳": "multi_hop", "错误前提": "false_premise"},
    "hallucination_risk": {"低": "low", "中": "medium", "高": "high"},
    "data_source": {
        "日志": "log",
        "badcase": "bad_case",
        "专家标注": "expert_annotated",
        "合成": "synthetic",
        "公开": "public",
    },
    "status": {"就绪": "ready", "草稿": "draft", "停用": "retired", "active": "ready", "archived": "retired"},
}
_BETWEEN_WORDS = r"\s*[,;，；、|\n]\s*"
_TURN = re.compile(r"(?im)^(user|assistant|system)\s*[:：] ?")
# Excel holds 32,767 UTF-16 units in a cell.
_LONGEST_CELL = 16_000


@cache
def numbered(name: str, number: int) -> str:
    """Returns the name of one of several columns of a kind, such as the second quote."""
    return name if number == 1 else f"{name}_{number}"


COLUMNS = Columns(
    {
        **FIELDS,
        **{
            numbered(name, number): [
                *(names if number == 1 else ()),
                *(f"{alias}{number}" for alias in names),
            ]
            for number in range(1, MOST_QUOTES + 1)
            for name, names in _NUMBERED.items()
        },
        "chunk_ids": [
            "ground_truth_chunk_ids",
            "ground_truth_chunks",
            "gold_chunk_ids",
            "chunk_id",
            "分块编号",
            "块ID",
        ],
        "required_chunks_count": [],
        "item_version": [],
        "item_state": [],
    },
    required=["question"],
)


def version_of(item: Item) -> str:
    """Digests all that a row shows of the item. A letter keeps Excel from reading it as a number."""
    return "v" + digest_of([item.digest, item.notes, [span.doc_id for span in item.spans()]])[:16]


@cache
def choices(name: str) -> list[str]:
    """The values that a field may have; none for free text."""
    kind = Item.model_fields[name].annotation if name in _CHINESE else None
    return [word for part in get_args(kind) for word in ([part] if isinstance(part, str) else get_args(part))]


def field_cells(item: Item) -> dict[str, str]:
    """Returns the item's fields as the text of cells."""
    values = dict(item) | {
        "key_points": "\n".join(map(_claim_text, item.key_points)),
        "forbidden_claims": "\n".join(map(_claim_text, item.forbidden_claims)),
        "history": "\n".join(f"{turn.role}: {turn.content}" for turn in item.history),
        "role": item.asker and item.asker.role,
        "scopes": ", ".join(item.asker.scopes if item.asker else ()),
        "tags": ", ".join(item.tags),
    }
    return {name: cell_text(values[name] or "") for name in FIELDS if name != "created_at"}


def quote_cells(item: Item) -> list[tuple[str, str]]:
    """Each entry's own quote and document, and then a draft's quotes that have none."""
    anchored = [(cell_text(entry.quote), entry.doc_id) for entry in item.evidence]
    return anchored + [(cell_text(quote), "") for quote in item.unanchored]


def lone_documents(row: Row) -> list[str]:
    """The cells that name a document and have no quote beside them."""
    numbers = range(1, MOST_QUOTES + 1)
    alone = (numbered("document", n) for n in numbers if numbered("evidence", n) not in row.fields)
    return [
        name for column in alone if column in row.fields for name in text_list(row, column, r"\s*[;；\n]\s*")
    ]


def cell_text(text: str) -> str:
    """Cleans the text, and cuts it to what a cell can hold."""
    text = clean(text).strip()
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"


def field_value(row: Row, name: str) -> Any:
    """A cell as the value of its field."""
    if name in _CHINESE:
        word = re.sub(r"[- ]", "_", row.text(name).lower())
        word = _CHINESE[name].get(re.sub(r"[型类题性]$|风险$", "", word), word)
        if word in choices(name):
            return word
        return (name == "expected_behavior" and behavior_named(row.text(name))) or row.text(name)
    return _PARSERS[name](row, name) if name in _PARSERS else row.text(name)


def quotes_of(row: Row) -> dict[int, Quote]:
    """By the number of their column."""
    found = {}
    for number in range(1, MOST_QUOTES + 1):
        if (column := numbered("evidence", number)) in row.fields:
            document, start = (row.text(numbered(name, number)) for name in ("document", "start_char"))
            offset = int(start) if start.isdecimal() and len(start) < 19 else None
            is_list = isinstance(row.fields[column], list)
            text = "\n".join(text_list(row, column)) if is_list else row.text(column)
            found[number] = Quote(clean(text).strip(), document, offset)
    return found


def _claim_text(claim: Claim) -> str:
    if isinstance(claim, str):
        return json.dumps([claim], ensure_ascii=False) if re.search(r"^[\[{]|\n", claim) else claim
    return json.dumps(claim.stored(), ensure_ascii=False)


def _claims(row: Row, name: str) -> list[Any]:
    value = row.fields.get(name)
    lines = (
        [value] if isinstance(value, list) else map(structured, map(str.strip, row.text(name).split("\n")))
    )
    return [claim for line in lines for claim in (line if isinstance(line, list) else [line]) if claim]


def _history(row: Row, name: str) -> Any:
    if isinstance(turns := structured(row.fields.get(name, "")), list):
        return turns
    lead, *parts = _TURN.split(row.text(name))
    pairs = [("user", lead)] * bool(lead.strip()) + list(zip(parts[::2], parts[1::2], strict=True))
    return [{"role": role, "content": content.strip()} for role, content in pairs]


def words(row: Row, name: str) -> list[str]:
    """Reads a cell as a list of values."""
    return [word.strip() for word in text_list(row, name, _BETWEEN_WORDS)]


_PARSERS: dict[str, Callable[[Row, str], Any]] = {
    "key_points": _claims,
    "forbidden_claims": _claims,
    "history": _history,
    "scopes": words,
    "tags": words,
}
