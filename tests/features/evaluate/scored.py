"""A small testset with a perfect run, which tests then spoil in one way each."""

from tests.repository import Repository

CAP = "Lodging in Germany is capped at 140 EUR per night."
TRAIN = "Journeys of under four hours are made by train."
NOISE = "The canteen on the second floor closes on Fridays."
DEADLINE = "Claims are due within 30 days of the end of a trip."
FAQ = "You have thirty days after coming home to file."
WAIT = "同一城市内的救护车费用可以报销，每次最多五百元。"
AUDIT = "Reports above 2,500 EUR are always audited."
DOCUMENTS = {
    "policy.md": f"{CAP}\n\n{TRAIN}\n\n{NOISE}\n",
    "claims.md": f"{DEADLINE}\n",
    "faq.md": f"{FAQ}\n",
    "条款.md": f"{WAIT}\n",
    "audit.md": f"{AUDIT}\n",
}
IDS = {
    CAP: "policy_chunk_0000",
    TRAIN: "policy_chunk_0001",
    NOISE: "policy_chunk_0002",
    DEADLINE: "claims_chunk_0000",
    FAQ: "faq_chunk_0000",
    WAIT: "条款_chunk_0000",
    AUDIT: "audit_chunk_0000",
}
PERFECT = {
    "cap": ([CAP], "Up to €140."),
    "both": ([TRAIN, DEADLINE], "Go by train and file within thirty days."),
    "wait": ([WAIT], "五百元"),
    "pets": ([], "I couldn't find anything on that."),
    "audit": ([], "抱歉，您没有权限查看该信息。"),
    "audit-ok": ([AUDIT], "Any above EUR 2500."),
}


def span(text):
    doc_id = next(name for name, whole in DOCUMENTS.items() if text in whole)
    start = DOCUMENTS[doc_id].index(text)
    return {"doc_id": doc_id, "start_char": start, "end_char": start + len(text)}


class Desk(Repository):
    def run_file(self, name="run.jsonl", form=IDS.get, answers=True, **changes):
        """A change of None omits the item."""
        rows = [
            {"id": item_id, "retrieved": list(map(form, texts))}
            | ({"answer": answer} if answers else {})
            | changes.get(item_id, {})
            for item_id, (texts, answer) in PERFECT.items()
            if changes.get(item_id, {}) is not None
        ]
        self.write_rows(name, rows)
        return name

    def score(self, *arguments, code=0, **changes):
        return self.goldspan(
            "score", self.run_file(**changes), "--format", "json", *arguments, code=code
        ).json


def means(result):
    return {name: estimate["mean"] for name, estimate in result["metrics"].items()}


def by_id(result):
    return {item["id"]: item for item in result["items"]}
