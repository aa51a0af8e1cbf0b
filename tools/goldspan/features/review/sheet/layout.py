"""A sheet's columns, decisions and guide, in each language."""

from goldspan.features.review.rules.refusals import Language

WIDTHS = {
    "id": 14,
    "question": 36,
    "answer": 36,
    "change": 54,
    "shown": 60,
    "dispute": 40,
    "decision": 26,
    "passages": 12,
    "alternative_to": 14,
    "new_question": 36,
    "new_answer": 36,
    "key_points": 24,
    "forbidden_claims": 24,
    "quotes": 36,
    "note": 30,
    "ticket": 0,
}
"""The columns in order. The ticket is hidden, and stands far from the id so that a partial sort shows."""
BOXES = (
    "passages",
    "alternative_to",
    "new_question",
    "new_answer",
    "key_points",
    "forbidden_claims",
    "quotes",
    "note",
)
"""The columns that people write in, named as the questions of a form are."""
RARE = ("change", "dispute", "alternative_to", "new_question")
"""The columns that are left out where no row needs them."""

HEADINGS: dict[Language, dict[str, str]] = {
    "en": {
        "id": "id",
        "question": "Question",
        "answer": "Current answer",
        "change": "Old and new text",
        "shown": "Text of the passages",
        "dispute": "Earlier labels",
        "decision": "Decision",
        "passages": "Cite",
        "alternative_to": "New text says the same as",
        "new_question": "New question",
        "new_answer": "New answer",
        "key_points": "Key points",
        "forbidden_claims": "Forbidden claims",
        "quotes": "Quotes",
        "note": "Note",
        "ticket": "ticket",
    },
    "zh": {
        "id": "id",
        "question": "问题",
        "answer": "现有答案",
        "change": "原文与现文",
        "shown": "段落内容",
        "dispute": "此前的标注",
        "decision": "决定",
        "passages": "引用",
        "alternative_to": "新增内容等同于",
        "new_question": "新问题",
        "new_answer": "新答案",
        "key_points": "要点",
        "forbidden_claims": "不得出现的说法",
        "quotes": "补充原文",
        "note": "备注",
        "ticket": "ticket",
    },
}
DECISIONS: dict[Language, dict[str, str]] = {
    "en": {
        "keep": "Keep the current answer",
        "replace": "Use the new answer",
        "clarify": "Ask back",
        "abstain": "Not in the documents",
        "refuse": "The asker may not read it",
        "retire": "Retire the question",
    },
    "zh": {
        "keep": "保留现有答案",
        "replace": "采用新答案",
        "clarify": "应当追问",
        "abstain": "资料中没有",
        "refuse": "提问者无权阅读",
        "retire": "停用此题",
    },
}
GUIDES: dict[Language, tuple[str, ...]] = {
    "en": (
        "Each row is one question from a test for an assistant that answers from our documents. "
        "Work alone, and go by the documents.",
        "Old and new text: [-these words-] were taken out, and {+these words+} came in. "
        "In a passage, the part that counts is »between these marks«.",
        "Decision: choose one from the list. Leave a row as it is to skip it.",
        "Cite: the passages that a right answer needs, such as C1, C3. Check the ones that are listed.",
        "New answer: it may have a proposal. Correct it if needed, and choose “Use the new answer”.",
        "Key points and Forbidden claims: one on each line, or - for none. "
        "If you leave them alone, they follow the answer that you choose.",
        "Quotes: paste a passage that is missing, word for word. Leave an empty line between two.",
        "You may filter and sort whole rows. Do not change the id or the hidden last column.",
    ),
    "zh": (
        "每一行是一道测试题，用来考查依据我们的资料作答的助手。请独立完成，并以资料为准。",
        "原文与现文：[-这样的文字-]已被删去，{+这样的文字+}是新加的。段落中真正要看的是»两个符号之间«的部分。",
        "决定：请从列表中选择。想跳过某一行，保持原样即可。",
        "引用：正确的回答需要哪些段落，例如 C1, C3。请核对预填的内容。",
        "新答案：可能已预填建议。需要时请修改，然后选择“采用新答案”。",
        "要点、不得出现的说法：每行一条，没有则填 -。不作改动时，它们会随所选的答案更新。",
        "补充原文：请逐字粘贴遗漏的段落，两段之间空一行。",
        "可以筛选或按整行排序。请勿改动 id 和隐藏的最后一列。",
    ),
}
