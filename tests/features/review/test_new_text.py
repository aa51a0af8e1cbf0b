"""New text and editions, from the record to the decision."""

import random
import re
import shutil
import textwrap

import pytest

import goldspan
from goldspan.features.review import Decision, adopt, list_leads
from goldspan.services.search import corpus_words
from tests.repository import Repository, item

POLICY = """# Travel policy 2026

## Hotels

Lodging in Germany is capped at 140 EUR per night. Breakfast is paid on top of that.

Lodging in France is capped at 160 EUR per night.

## Trains

Rail journeys over four hours may be booked in first class.

## 等待期

本合同的等待期为九十天。
"""
HOTEL = "Lodging in Germany is capped at 140 EUR per night."
RAIL = "Rail journeys over four hours may be booked in first class."
GYM = "# Wellbeing\n\nThe company pays for a gym membership, up to 30 EUR a month.\n"
FAIRS = "# Trade fairs\n\nA hotel night in Germany may cost more during a fair, with no cap on lodging.\n"
SNAPSHOT = "testsets/main/snapshots.jsonl"


@pytest.fixture
def team(repo):
    repo.write("corpus/travel-2026.md", POLICY)
    repo.write("corpus/claims.md", "# Claims\n\nReceipts must reach the finance team within 30 days.\n")
    repo.configure(access={"scopes": {"board/**": ["board"]}})
    repo.put(
        item("hotel", HOTEL, "travel-2026.md", question="What may a hotel in Germany cost?"),
        item("rail", RAIL, "travel-2026.md", question="Can I go first class by train?"),
        item("wait", "本合同的等待期为九十天。", "travel-2026.md", question="等待期有多久？"),
        {"id": "gym", "question": "Is a gym membership paid for?", "expected_behavior": "abstain"},
    )
    repo.commit()
    return repo


def waiting(repo):
    """From id to the state, and the documents that are named."""
    return {
        key: (row["state"], [one["doc_id"] for one in row["new_text"]])
        for key, row in repo.resolve().items()
        if row["new_text"] or row["state"] != "ok"
    }


def codes(repo, *arguments, code=0):
    found = repo.goldspan("check", *arguments, "--format", "json", code=code).json["findings"]
    return {(one["code"], one["item_id"]) for one in found}


def edition(repo, old="", new="", path="corpus/travel-2027.md"):
    repo.write(path, POLICY.replace("2026", "2027").replace(old, new))


def test_a_lead_keeps_the_item_ok_and_is_named_everywhere(team):
    team.write("corpus/perks.md", GYM)
    [lead] = team.resolve()["gym"]["new_text"]
    assert GYM[lead["start_char"] : lead["end_char"]] == GYM.splitlines()[-1]
    assert waiting(team) == {"gym": ("ok", ["perks.md"])}
    assert [row["id"] for row in team.rows("manifests/review_queue.jsonl")] == ["gym"]
    assert "gym: new text in perks.md" in str(goldspan.remap(team.root))
    assert "gym: new text in perks.md" in team.goldspan("status").out
    assert "pays for a gym" in team.goldspan("review", "list").out
    summary = team.goldspan("check", "--base", "main", "--format", "markdown").out
    assert "corpus/perks.md:3" in summary and "1 item affected: 1 with new text" in summary
    assert goldspan.open(team.root).items()[0].new_text[0].doc_id == "perks.md"
    team.commit()
    assert ("abstain-answered", "gym") in codes(team)


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("140 EUR", "120 EUR", "hotel"),
        ("may be booked", "may not be booked", "rail"),
        ("first class.", "first class, except at night.", "rail"),
        ("first class.", "first class. This does not apply to interns.", "rail"),
        ("九十天", "三十天", "wait"),
        ("160 EUR", "150 EUR", None),
        ("九十天", "90天", None),
        ("", "", None),
    ],
)
def test_an_edition_sends_to_review_just_the_items_whose_facts_differ(team, old, new, key):
    edition(team, old, new)
    in_review = {key: named for key, (state, named) in waiting(team).items() if state == "review"}
    assert in_review == ({key: ["travel-2027.md"]} if key else {})
    assert key or new == "90天" or not waiting(team)


def test_another_subject_is_no_conflict_and_a_template_is_no_news(team):
    team.write("corpus/spain.md", "# Iberia\n\nLodging in Spain is capped at 110 EUR per night.\n")
    assert waiting(team) == {}
    contract = "# Contract with {}\n\nInvoices are payable within {} days of delivery.\n"
    for name, days in [("Acme", 30), ("Bolt", 45), ("Crane", 60)]:
        team.write(f"corpus/{name}.md", contract.format(name, days))
    team.put(item("acme", "payable within 30 days", "Acme.md", question="When does Acme want its money?"))
    team.write("corpus/Dune.md", contract.format("Dune", 14))
    assert waiting(team) == {}


def test_terms_for_another_party_may_change_but_a_copy_may_not(team):
    terms = "# {}\n\nAfter a cancellation, {} may keep the stored files for {} days.\n"
    for name, party in [("Terms", "you"), ("Help", "you"), ("Resellers", "Partner")]:
        team.write(f"corpus/{name}.md", terms.format(name, party, 30))
    team.put(
        item("files", "keep the stored files for 30 days", "Terms.md", question="How long do files stay?")
    )
    team.replace("corpus/Resellers.md", "30", "60")
    assert all(state == "ok" for state, _ in waiting(team).values())
    team.replace("corpus/Help.md", "30", "60")
    state, named = waiting(team)["files"]
    assert (state, named[0]) == ("review", "Help.md")


def test_an_archived_document_does_not_pass_once_a_successor_appears(team):
    (team.root / "corpus/archive").mkdir()
    (team.root / "corpus/travel-2026.md").rename(team.root / "corpus/archive/travel-2026.md")
    assert waiting(team) == {}
    team.write("corpus/trips.md", "# Business trips\n\nAsk your manager before you go.\n")
    assert {key: state for key, (state, _) in waiting(team).items()} == dict.fromkeys(
        ["hotel", "rail", "wait"], "review"
    )


def test_a_sidecar_supersedes_and_the_successor_is_proposed(team):
    edition(team, "140", "120")
    team.write("corpus/travel-2027.md.meta.yaml", "supersedes: travel-2026.md\n")
    [evidence] = team.resolve()["rail"]["evidence"]
    assert (evidence["doc_id"], evidence["text"]) == ("travel-2027.md", RAIL)
    team.goldspan("review", "decide", "rail", "--accept")
    team.goldspan("review", "decide", "wait", "--cite", "2")  # Kept in the old edition on purpose.
    assert list(waiting(team)) == ["hotel"]
    team.write("corpus/travel-2027.md.meta.yaml", "supersedes: travel-2062.md\n")
    assert "Did you mean `travel-2026.md`" in team.goldspan("status").out
    assert ("supersedes-unknown", None) in codes(team, code=1)


def test_harmless_changes_and_deletions_raise_no_lead(example):
    assert waiting(example) == {}
    chance, corpus = random.Random(7), example.root / "corpus"
    example.configure(chunking={"size": 200})
    for path in sorted(corpus.rglob("*.md")):
        lines = path.read_text("utf-8").split("\n")
        wrapped = (
            line
            if line[:1] in "#|-"
            else textwrap.fill(line, 45, break_long_words=False, break_on_hyphens=False)
            for line in lines
        )
        path.unlink()
        path.with_stem(f"renamed-{path.stem}").write_text("\n".join(wrapped), "utf-8")
    paths = sorted(corpus.rglob("*.md"))
    for path in chance.sample(paths, len(paths) - 1):
        assert not [key for key, row in example.resolve().items() if row["new_text"]]
        path.unlink()


def test_a_small_rewording_is_not_new_but_a_new_subject_is(team):
    team.write("corpus/perks.md", GYM)
    team.goldspan("review", "dismiss", "gym")
    team.replace("corpus/perks.md", "The company pays", "The firm pays")
    assert waiting(team) == {}
    team.put({"id": "spain", "question": "How is lodging capped in Spain?", "expected_behavior": "abstain"})
    team.write("corpus/spain.md", "# Iberia\n\nLodging in Spain is capped at 110 EUR per night.\n")
    assert waiting(team) == {"spain": ("ok", ["spain.md"])}


def test_a_rename_in_a_short_sentence_is_not_new_but_another_statement_is(team):
    team.write("corpus/perks.md", "# Gym membership\n\nAcme pays.\n")
    team.goldspan("review", "dismiss", "gym")
    team.replace("corpus/perks.md", "Acme", "Zeta")
    assert waiting(team) == {}
    team.replace("corpus/perks.md", "pays", "lends")
    assert waiting(team) == {"gym": ("ok", ["perks.md"])}


def test_branches_merge_and_a_shallow_clone_without_caches_agrees(team, tmp_path):
    team.git("checkout", "-qb", "question")
    team.put({"id": "bike", "question": "Can I lease a bicycle?", "expected_behavior": "abstain"})
    team.commit()
    team.git("checkout", "-q", "main")
    team.write("corpus/bikes.md", "# Cycling\n\nStaff can lease a bicycle for three years.\n")
    team.put({"id": "bonus", "question": "When is the bonus due?", "expected_behavior": "abstain"})
    team.commit()
    team.git("merge", "-q", "--no-edit", "question")
    rows = team.resolve()
    assert waiting(team) == {"bike": ("ok", ["bikes.md"])}
    team.git("clone", "-q", "--depth", "1", team.root.as_uri(), tmp_path / "clone")
    shutil.rmtree(team.root / "manifests/.cache")
    assert Repository(tmp_path / "clone").resolve() == team.resolve() == rows


def test_what_two_branches_dismiss_stays_dismissed(team):
    team.write("corpus/perks.md", GYM)
    team.write("corpus/sport.md", "# Sport\n\nNo gym membership is paid during probation.\n")
    team.commit()
    for branch in ("perks", "sport"):
        team.git("checkout", "-qb", branch, "main")
        team.goldspan("review", "dismiss", "--doc", f"{branch}.md")
        assert len(waiting(team)["gym"][1]) == 1
        team.git("add", "testsets")
        team.git("commit", "-qm", branch)
    team.git("merge", "-q", "--no-edit", "perks")
    assert waiting(team) == {}


def test_fmt_never_refreshes_and_a_change_cannot_hide_its_text(team):
    recorded = team.read(SNAPSHOT)
    edition(team, "140", "120")
    team.goldspan("fmt")
    assert team.read(SNAPSHOT) == recorded
    (team.root / SNAPSHOT).unlink()
    assert "4 items have no snapshot" in team.goldspan("status").out
    team.goldspan("fmt")
    assert waiting(team) == {}
    assert ("new-text-conflict", "hotel") in codes(team, "--base", "main", code=1)
    team.goldspan("review", "decide", "hotel", "--accept")
    assert ("new-text-conflict", "hotel") not in codes(team, "--base", "main")


def test_without_a_snapshot_the_base_still_shows_an_answered_item(team):
    (team.root / SNAPSHOT).unlink()
    team.commit()
    team.write("corpus/perks.md", GYM)
    assert waiting(team) == {}
    assert ("abstain-answered", "gym") in codes(team, "--base", "main")


def test_text_that_the_asker_may_not_read_is_no_lead_until_it_is_opened(team):
    team.write("corpus/board/perks.md", GYM)
    edition(team, "140", "900", "corpus/board/travel.md")
    team.put({"id": "own", "question": "Is my gym membership paid?", "expected_behavior": "abstain"})
    assert waiting(team) == {}
    team.write("corpus/board/perks.md.meta.yaml", "scopes: []\n")
    assert set(waiting(team)) == {"gym", "own"}


def test_a_summary_withholds_restricted_text(team):
    team.put(team.items()["gym"] | {"asker": {"scopes": ["board"]}})
    team.commit()
    team.write("corpus/board/perks.md", GYM)
    summary = team.goldspan("check", "--base", "main", "--format", "markdown").out
    assert "board/perks.md:3" in summary
    assert "30 EUR" not in summary


def test_a_lead_in_the_holdout_blocks_a_lock_until_it_is_dismissed(team):
    rows = team.items()
    team.write_rows("testsets/main/dev.jsonl", [row for key, row in rows.items() if key != "gym"])
    team.put(rows["gym"], split="holdout")
    assert [row["id"] for row in team.rows("testsets/main/holdout-snapshots.jsonl")] == ["gym"]
    team.write("corpus/perks.md", GYM)
    refused = team.goldspan("lock", "v1", code=1)
    assert "perks.md" in refused.out + refused.err
    team.goldspan("review", "dismiss", "gym", "--passage", "1")
    team.goldspan("lock", "v1")


def test_adopting_as_an_answer_as_evidence_and_as_an_alternative(team):
    team.write("corpus/perks.md", GYM)
    team.write("corpus/fairs.md", FAIRS)
    team.write("corpus/rail.md", "# Rail\n\nTake the train in first class when journeys last for hours.\n")
    leads = {lead.id: lead for lead in list_leads(team.project)}
    adopt(team.project, leads["gym"], Decision(answer="Up to 30 EUR a month."))
    team.goldspan("review", "decide", "hotel", "--adopt", "2")
    team.goldspan("review", "decide", "rail", "--adopt", "2", "--alternative-to", "1")
    items = team.items()
    assert "expected_behavior" not in items["gym"]
    assert [entry["doc_id"] for entry in items["hotel"]["evidence"]] == ["travel-2026.md", "fairs.md"]
    assert [span["doc_id"] for span in items["rail"]["evidence"][0]["alternatives"]] == ["rail.md"]
    assert waiting(team) == {}


def test_the_walk_replaces_evidence_and_dismisses_a_document(team):
    edition(team, "140", "120")
    team.write("corpus/perks.md", GYM)
    walked = team.goldspan("review", "start", typed="t\nreplacement\n120 EUR.\nd\ny\n")
    assert "2 decisions saved, 0 left" in walked.out
    assert [entry["doc_id"] for entry in team.items()["hotel"]["evidence"]] == ["travel-2027.md"]
    assert waiting(team) == {}


def test_a_decision_is_refused_if_more_text_has_come_since_the_listing(team):
    team.write("corpus/perks.md", GYM)
    team.goldspan("review", "list")
    team.write("corpus/sport.md", "# Sport\n\nNo gym membership is paid during probation.\n")
    assert "changed since" in team.goldspan("review", "dismiss", "gym", code=2).err
    assert "changed since" in team.goldspan("review", "decide", "gym", "--accept", code=2).err


@pytest.mark.slow
def test_an_embedding_model_finds_other_words_and_blocks_no_lock(team):
    pytest.importorskip("sentence_transformers", reason="needs the `models` extra")
    team.configure(new_text={"embeddings": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"})
    team.put(
        {"id": "dog", "question": "Can I bring my dog to work?", "expected_behavior": "abstain"},
        split="holdout",
    )
    team.write("corpus/pets.md", "# 宠物\n\n员工可以带狗来办公室上班。\n")
    assert [one["found_by"] for one in team.resolve()["dog"]["new_text"]] == ["embeddings"]
    assert list(waiting(team)) == ["dog"]
    team.goldspan("lock", "v1")
    team.goldspan("review", "dismiss", "dog")
    assert waiting(team) == {}


@pytest.mark.parametrize(
    ("memo", "state"),
    [
        ("Hotels in Germany are capped at 120 EUR per night.", "review"),
        ("Since the vote of the works council, lodging in Germany is capped at 120 EUR per night.", "review"),
        ("Parking at a conference venue or an airport in Germany is capped at 20 EUR per night.", "ok"),
    ],
)
def test_outside_an_edition_only_a_close_copy_is_a_conflict(team, memo, state):
    team.write("corpus/memo.md", f"# Memo\n\n{memo}\n")
    assert team.resolve()["hotel"]["state"] == state


def test_an_edit_is_searched_in_its_own_shard_with_the_result_of_a_cold_search(team, monkeypatch):
    monkeypatch.setattr(corpus_words, "_DOCUMENTS", 1)
    (team.root / SNAPSHOT).unlink()
    team.goldspan("fmt")
    searched, load = [], corpus_words.CorpusWords.scan
    monkeypatch.setattr(
        corpus_words.CorpusWords,
        "scan",
        lambda self, work, shards, jobs: (
            searched.extend(doc_id for shard in shards for doc_id in shard.doc_ids)
            or load(self, work, shards, jobs)
        ),
    )
    team.write("corpus/perks.md", GYM)
    warm = team.resolve()
    assert searched == ["perks.md", "perks.md"]  # Once to index it, and once to search it.
    shutil.rmtree(team.root / "manifests/.cache")
    assert team.resolve() == warm
    assert warm["gym"]["new_text"]


@pytest.mark.parametrize("seed", range(2))
def test_after_any_edits_the_caches_give_what_a_cold_search_gives(team, monkeypatch, seed):
    monkeypatch.setattr(corpus_words, "_DOCUMENTS", 2)
    rng, corpus, cache = random.Random(seed), team.root / "corpus", team.root / "manifests/.cache"
    texts = [path.read_text("utf-8") for path in sorted(corpus.glob("*.md"))]
    texts += [GYM, *(re.sub(r"\d+", "77", text) for text in texts)]
    for _ in range(6):
        path = corpus / f"added-{rng.randrange(3)}.md"
        if path.exists() and rng.random() < 0.4:
            path.unlink()
        else:
            path.write_bytes(rng.choice(texts).encode())
        warm = team.resolve()
        kept = cache.rename(team.root / ".kept")
        assert team.resolve() == warm
        shutil.rmtree(cache)
        kept.rename(cache)


def test_a_new_edition_is_named_as_the_cause_and_the_old_one_needs_no_questions(team):
    edition(team, "140", "120")
    team.write("corpus/travel-2027.md.meta.yaml", "supersedes: travel-2026.md\n")
    [cause] = team.goldspan("review", "list", "--format", "json").json["causes"]
    assert cause["label"] == "travel-2026.md is superseded by travel-2027.md"
    assert team.goldspan("review", "list").out.count("{+120+}") == 1
    team.goldspan("review", "decide", "--cause", *cause["ids"], "--accept")
    team.goldspan("review", "decide", "hotel", "--accept")
    team.configure(check={"coverage": {"documents": 1}})
    assert "travel-2026.md" not in team.goldspan("check").out


def test_a_new_quote_that_both_editions_have_goes_to_the_one_in_force(team):
    edition(team)
    team.write("corpus/travel-2027.md.meta.yaml", "supersedes: travel-2026.md\n")
    team.goldspan("add", "--id", "added", "--question", "Which class?", "--quote", RAIL)
    team.write("asked.csv", f'id,question,quote\nimported,May I go first class?,"{RAIL}"\n')
    team.goldspan("import", "table", "asked.csv")
    cited = {key: [one["doc_id"] for one in row["evidence"]] for key, row in team.items("inbox").items()}
    assert cited == {"added": ["travel-2027.md"], "imported": ["travel-2027.md"]}
    (team.root / "corpus/travel-2026.md").unlink()
    assert "Did you mean `travel-2027.md`" not in team.goldspan("status").out


@pytest.mark.parametrize("doc", ["travel-2026.md", "travel-2027.md"])
def test_new_evidence_in_a_superseded_document_is_said_to_wait(team, doc):
    edition(team)
    team.write("corpus/travel-2027.md.meta.yaml", "supersedes: travel-2026.md\n")
    team.write("asked.csv", f'id,question,document,quote\nrow,May I go first class?,{doc},"{RAIL}"\n')
    said = {
        "typed": team.goldspan("add", "--id", "typed", "-q", "Which class?", "--quote", RAIL, "--doc", doc),
        "row": team.goldspan("import", "table", "asked.csv"),
    }
    for key, outcome in said.items():
        warned = f"superseded by travel-2027.md, so the new evidence of {key} waits" in outcome.err
        assert warned == (key in waiting(team)) == (doc == "travel-2026.md")
