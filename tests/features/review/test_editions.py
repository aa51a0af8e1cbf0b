"""A new edition is one cause, and one decision takes the answers that it plainly changes."""

import pytest

from tests.features.review.team import queue, quotes, review
from tests.repository import item

# Id, question, answer, and the evidence with `{}` for what the two editions say.
CLAUSES = [
    (
        "hotel",
        "What may a hotel cost?",
        "Up to 140 EUR.",
        "Lodging is capped at {} per night.",
        "140 EUR",
        "155 EUR",
    ),
    (
        "claim",
        "When are receipts due?",
        "In 30 days.",
        "Receipts are due within {} of the trip.",
        "30 days",
        "45 days",
    ),
    ("wait", "等待期有多久？", "九十天。", "本合同的等待期为{}，自生效之日起计算。", "九十天", "六十天"),
    (
        "desk",
        "Who issues passes?",
        "The porter.",
        "Parking passes for visitors come from the {}.",
        "porter",
        "porter",
    ),
    (
        "gift",
        "What may a gift cost?",
        "50 EUR.",
        "A gift for a client may cost up to {} in all.",
        "50 EUR",
        "60 EUR",
    ),
]


def write(repo, year, clauses):
    sections = (f"## {one[0]}\n\n{one[3].format(one[4 + year - 2026])}\n" for one in clauses)
    repo.write(f"corpus/rules-{year}.md", f"# Rules {year}\n\n" + "\n".join(sections))


def two_editions(repo, clauses, *, superseding):
    write(repo, 2026, clauses)
    repo.put(
        *(
            item(key, text.format(old), "rules-2026.md", question=question, ground_truth_answer=answer)
            for key, question, answer, text, old, _ in clauses
        )
    )
    write(repo, 2027, clauses)
    if superseding:
        repo.write("corpus/rules-2027.md.meta.yaml", "supersedes: rules-2026.md\n")
    [cause] = review(repo, "list", "--format", "json").json["causes"]
    return ["decide", "--cause", *cause["ids"]]


@pytest.mark.parametrize("superseding", [True, False])
def test_one_decision_takes_all_new_values(repo, superseding):
    review(repo, *two_editions(repo, CLAUSES, superseding=superseding), "--update")
    answers = [repo.items()[key]["ground_truth_answer"] for key in ("hotel", "claim", "wait", "desk")]
    assert answers == ["Up to 155 EUR.", "In 45 days.", "六十天。", "The porter."]
    assert queue(repo) == {} and quotes(repo, "hotel") == ["Lodging is capped at 155 EUR per night."]


def test_the_walk_takes_them_too_with_replaced_words(repo):
    two_editions(repo, [*CLAUSES[:3], (*CLAUSES[3][:5], "concierge")], superseding=True)
    assert "4 decisions saved, 0 left" in review(repo, "start", typed="g\ny\n").out
    assert repo.items()["desk"]["ground_truth_answer"] == "The concierge."


@pytest.mark.parametrize("superseding", [True, False])
def test_accepting_the_cause_keeps_no_outdated_answer(repo, superseding):
    review(repo, *two_editions(repo, CLAUSES, superseding=superseding), "--accept", code=None)
    assert set(queue(repo)) == {"hotel", "claim", "wait", "gift"}


@pytest.mark.parametrize("superseding", [True, False])
@pytest.mark.parametrize(
    ("question", "answer", "new"),
    [
        ("What may a gift cost?", "50 EUR.", "60 EUR for directors"),
        ("What may a gift cost?", "50 EUR.", "60 EUR, unless it is wine,"),
        ("Is a gift of 55 EUR allowed?", "No, the limit is 50 EUR.", "60 EUR"),
        ("What could a gift cost in 2026?", "50 EUR.", "60 EUR"),
        ("Are costly gifts allowed?", "No.", "60 EUR"),
    ],
)
def test_what_new_values_do_not_settle_stays_in_the_queue(repo, superseding, question, answer, new):
    gift = ("gift", question, answer, *CLAUSES[4][3:5], new)
    review(repo, *two_editions(repo, [*CLAUSES[:2], gift], superseding=superseding), "--update")
    assert list(queue(repo)) == ["gift"]
