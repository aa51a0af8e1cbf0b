"""What the tests of `check`, `split` and `lock` share. Questions here are model-written."""

DEV, HOLDOUT, INBOX = (f"testsets/main/{split}.jsonl" for split in ("dev", "holdout", "inbox"))
V1 = "testsets/main/releases/v1.json"

RECEIPTS = {
    "id": "lost-slip",
    "question": "My till slip went missing. Is there any way left to get the money back?",
    "ground_truth_answer": "Sign a replacement declaration.",
    "evidence": [
        {
            "doc_id": "expenses/claims.md",
            "quote": "If a receipt is lost, sign a replacement declaration in the portal.",
        }
    ],
}


def check(repo, *arguments, code=None):
    outcome = repo.goldspan("check", *arguments, "--format", "json", code=code)
    assert outcome.code == (0 if outcome.json["passed"] else 1)
    return outcome.json


def found(result, severity="error", part="findings"):
    return sorted((one["code"], one["item_id"]) for one in result[part] if one["severity"] == severity)


def codes(result, severity="error"):
    return {code for code, _ in found(result, severity)}


def edit(repo, item_id, split="dev", **fields):
    repo.put(repo.items(split)[item_id] | fields, split=split)


def remove(repo, item_id, split="dev"):
    rows = repo.items(split)
    removed = rows.pop(item_id)
    repo.write_rows(f"testsets/main/{split}.jsonl", rows.values())
    return removed


def branch(repo, name="change"):
    """Commits what is there to the current branch, and starts another from main."""
    repo.commit()
    repo.git("switch", "--quiet", "--create", name, "main")
