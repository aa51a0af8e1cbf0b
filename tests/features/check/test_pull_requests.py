"""Pull requests as real git branches."""

import os
import shutil

import pytest

from goldspan.core.model import record
from goldspan.features.check import check as workflow
from tests.features.check.helpers import (
    DEV,
    HOLDOUT,
    INBOX,
    RECEIPTS,
    branch,
    check,
    codes,
    edit,
    found,
    remove,
)
from tests.repository import Repository

CLAIMS, MEALS = "corpus/expenses/claims.md", "corpus/expenses/meals.md"
FORMATS = ("text", "json", "markdown", "github")


def markdown(repo, *arguments, code=None):
    return repo.goldspan("check", "--base", "main", "--format", "markdown", *arguments, code=code).out


def everything_shown(repo):
    checks = [repo.goldspan("check", "--base", "main", "--format", form, code=None) for form in FORMATS]
    return "".join(outcome.out + outcome.err for outcome in [*checks, repo.goldspan("diff", "main")])


def make_stale(repo):
    repo.replace(CLAIMS, "more than 800 EUR", "more than 900 EUR")


STALE = [("evidence-review", "advance"), ("evidence-review", "advance-and-visa")]


def test_a_good_pull_request(example):
    branch(example)
    quote = RECEIPTS["evidence"][0]["quote"]
    example.goldspan("add", "--id", "slip", "-q", RECEIPTS["question"], "-a", "Declare it.", "--quote", quote)
    example.goldspan("split")
    edit(example, "air-miles", difficulty="medium", ground_truth_answer="They are yours.")
    edit(example, "dental", status="retired")
    example.commit()
    changed = example.git("diff", "--name-only", "main").split()
    assert [path for path in changed if not path.endswith("snapshots.jsonl")] in ([DEV], [DEV, HOLDOUT])
    result = check(example, "--base", "main", code=0)
    assert result["findings"] == []
    changes = {change["id"]: change for change in result["changes"][0]["items"]}
    assert {key: one["kind"] for key, one in changes.items()} == {
        "slip": "added",
        "air-miles": "changed",
        "dental": "retired",
    }
    assert {"field": "difficulty", "old": "easy", "new": "medium"} in changes["air-miles"]["fields"]
    summary = markdown(example)
    assert all(
        text in summary
        for text in ("1 item added", "1 item retired", "They are yours.", "| difficulty | easy |")
    )
    assert example.git("status", "--porcelain") == ""


@pytest.mark.parametrize(("split", "twin"), [("dev", "holdout"), ("holdout", "dev")])
def test_a_leak_is_reported_at_the_new_item_and_its_text_is_withheld(example, split, twin):
    branch(example)
    question = next(iter(example.items(twin).values()))["question"]
    example.put(RECEIPTS | {"question": question}, split=split)
    example.commit()
    assert found(check(example, "--base", "main", code=1)) == [("leak-question", "lost-slip")]
    assert question not in everything_shown(example)


def test_a_stale_answer(example):
    branch(example)
    make_stale(example)
    example.replace(CLAIMS, "## 2. Receipts", "## 1a. Forms\n\nUse the portal.\n\n## 2. Receipts")
    example.commit()
    assert found(check(example, "--base", "main", code=1)) == STALE
    summary = markdown(example)
    assert "1 document changed. 6 items affected: 4 moved, 2 need review, 1 in the holdout" in summary
    row = next(line for line in summary.splitlines() if line.startswith("| advance (dev)"))
    assert all(
        text in row for text in ("Yes: 75% of the estimate", "more than 800 EUR you", "more than 900 EUR you")
    )


@pytest.mark.parametrize("most_untouched", [0, 500])
def test_only_what_the_change_brings_fails_it(example, monkeypatch, most_untouched):
    monkeypatch.setattr(workflow, "MOST_UNTOUCHED", most_untouched)
    make_stale(example)
    edit(example, "dental", question="做激光治近视是否理赔？", group="abroad")
    edit(example, "abroad", "holdout", group="abroad")
    example.write(INBOX, "{broken\n")
    branch(example)
    example.write(INBOX, "")
    example.put(RECEIPTS)
    edit(example, "advance", notes="To be looked at.")
    example.write(INBOX, "{broken\n")
    result = check(example, "--base", "main", code=0)
    inherited = {code for code, _ in found(result, part="on_base")}
    assert inherited == {
        "evidence-review",
        "json",
        "leak-group",
        *(["leak-question"] if most_untouched else []),
    }
    assert bool(result["not_examined"]) == (not most_untouched)
    check(example, code=1)

    example.write(INBOX, "{broken\n{broken\n")
    example.replace("corpus/insurance/terms.md", "五百元", "六百元")
    assert found(check(example, "--base", "main", code=1)) == [
        ("evidence-review", "ambulance"),
        ("evidence-review", "daily-allowance"),
        ("json", None),
    ]


def test_a_branch_that_is_behind_is_not_blamed_for_the_base(example):
    branch(example)
    example.put(RECEIPTS)
    example.commit()
    example.git("switch", "--quiet", "main")
    remove(example, "appeal", "holdout")
    example.goldspan("lock", "v1")
    example.commit()
    example.git("switch", "--quiet", "change")
    result = check(example, "--base", "main", code=0)
    assert [change["id"] for change in result["changes"][0]["items"]] == ["lost-slip"]
    assert result["findings"] == result["on_base"] == []
    edit(example, "abroad", "holdout", ground_truth_answer="给。")
    assert found(check(example, "--base", "main", code=1)) == [("holdout-changed", "abroad")]


def test_corpus_updates_may_merge_with_items_queued_once_the_base_says_so(example):
    branch(example)
    make_stale(example)
    example.configure(check={"allow_queued": True})
    assert codes(check(example, "--base", "main", code=1), "warning") == {"policy-changed"}
    example.git("switch", "--quiet", "main")
    example.git("commit", "--quiet", "--message", "Policy", "params.yaml")
    assert found(check(example, "--base", "main", code=0), "warning") == STALE
    example.put(example.items()["advance"] | {"id": "advance-copy"})
    assert found(check(example, "--base", "main", code=1)) == [("evidence-review", "advance-copy")]


def test_the_metadata_schema_is_the_bases_and_a_broken_policy_can_be_mended(example):
    example.write("schema.json", '{"maxProperties": 0}')
    example.configure(check={"metadata_schema": "schema.json"}, release={"no_such": 1})
    branch(example)
    example.replace("params.yaml", "  no_such: 1\n", "")
    example.write("schema.json", "{}")
    edit(example, "dental", metadata={"a": 1})
    assert found(check(example, "--base", "main", code=1)) == [("metadata-schema", "dental")]


def test_the_first_pull_request_and_one_that_mends_params_pass(example):
    params = example.read("params.yaml")
    example.write("params.yaml", "[broken")
    example.commit()
    example.write("params.yaml", params)
    assert check(example, "--base", "main", code=0)["findings"] == []
    nothing = example.git(
        "commit-tree", "-m", "Empty", example.git("hash-object", "-t", "tree", os.devnull).strip()
    )
    assert len(check(example, "--base", nothing.strip(), code=0)["changes"][0]["items"]) == 62


def test_a_corpus_that_only_leaves_git_has_not_changed(example):
    example.git("rm", "-r", "--quiet", "--cached", "corpus")
    assert check(example, "--base", "main", code=0)["changes"] == []


@pytest.mark.parametrize("how", ["sidecar", "params"])
def test_a_change_of_rights_affects_items_that_it_does_not_touch(example, monkeypatch, how):
    monkeypatch.setattr(workflow, "MOST_UNTOUCHED", 0)
    if how == "sidecar":
        example.write(f"{MEALS}.meta.json", '{"scopes": ["hr"]}')
    else:
        example.configure(access={"scopes": {"restricted/**": ["finance"], "expenses/meals.md": ["hr"]}})
    assert ("evidence-access", "customer-dinner") in found(check(example, "--base", "main", code=1))


def test_rechunking_alone_fails_nothing(example):
    far = {"doc_id": "expenses/claims.md", "quote": "An unused advance is set off against your next salary."}
    example.put(RECEIPTS | {"query_type": "multi_hop", "evidence": [*RECEIPTS["evidence"], far]})
    branch(example)
    example.configure(chunking={"strategy": "document"})
    assert ("multi-hop-one-chunk", "lost-slip") in found(check(example, "--base", "main", code=0), "warning")


def test_new_text_that_answers_an_abstain_item(example):
    branch(example)
    (example.root / "corpus/travel.md").rename(example.root / "corpus/trips.md")
    example.write(
        "corpus/family.md", "# 优惠\n\n投保须如实告知。\n\n一家三口同时投保的，保费可享九五折优惠。\n"
    )
    example.write(
        "corpus/green.md", "# Climate\n\nThe company buys carbon offsets for the emissions of flights.\n"
    )
    example.write("corpus/restricted/hours.md", "线下网点周末营业到十七点。\n")
    result = check(example, "--base", "main", code=0)
    assert [key for code, key in found(result, "warning") if code == "abstain-answered"] == [
        "carbon-offsets",
        "family-discount",
    ]
    summary = markdown(example)
    assert "corpus/family.md:5 | 一家三口同时投保的" in summary
    assert "buys carbon offsets" not in summary  # That item is in the holdout.


def test_holdout_and_restricted_text_is_withheld_unless_asked_for(example):
    branch(example)
    example.replace(MEALS, "70 EUR per guest", "85 EUR per guest")
    example.replace("corpus/restricted/audit.md", "2,500 EUR", "3,750 EUR")
    edit(example, "appeal", "holdout", ground_truth_answer="九十天。", key_points=["77天"], difficulty="hard")
    example.put(remove(example, "taxi-night", "holdout") | {"question": "Cab after midnight?"})
    example.configure(access={"scopes": {}})
    secrets = ["70 EUR", "85 EUR", "2,500", "3,750", "九十天", "77", "half past eleven", "taking clients out"]
    shown = everything_shown(example)
    assert [secret for secret in secrets if secret in shown] == []
    assert "| appeal (holdout) | difficulty | easy | hard |" in shown
    revealed = markdown(example, "--reveal")
    assert [secret for secret in secrets if secret not in revealed] == []


def test_users_text_stays_text_in_markdown(example):
    from markdown_it import MarkdownIt

    question = "<img src=x> [a](b) *c* _d_ `e` | f \\| &lt; @team #1 https://example.org ~~g~~\n# h"
    example.put(RECEIPTS | {"question": question})
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown(example))
    inline = [child for token in tokens if token.type == "inline" for child in token.children]
    assert {child.type for child in inline} == {"text"}
    cell = next(child.content for child in inline if "img" in child.content)
    assert cell.replace("\u200b", "") == " ".join(question.split())
    assert not any(live in cell for live in ("@team", "#1", "://"))


def test_a_long_summary_fits_in_a_comment(example):
    example.put(*({"id": f"n{n}", "question": f"{n} " + "word " * 99} for n in range(300)), split="inbox")
    summary = markdown(example)
    assert len(summary) < 65_536
    assert "Rows left out" in summary


def test_a_shallow_clone_is_told_what_to_fetch(example, tmp_path):
    branch(example)
    example.put(RECEIPTS)
    example.commit()
    example.git("clone", "--quiet", "--depth", 1, example.root.as_uri(), tmp_path / "shallow")
    clone = Repository(tmp_path / "shallow")
    check(clone, code=0)
    assert "[shallow-clone]" in clone.goldspan("check", "--base", "origin/main", code=2).err
    clone.git("fetch", "--quiet", "--depth", 1, "origin", "main:refs/remotes/origin/main")
    advice = clone.goldspan("check", "--base", "origin/main", code=2).err.split("Run `git ")[1].split("`")[0]
    clone.git(*advice.replace("'", "").split())
    check(clone, "--base", "origin/main", code=0)


@pytest.mark.parametrize("ref", ["--output=stolen", "main\n", "nowhere", "HEAD:params.yaml", "^main", ""])
def test_a_revision_is_never_an_option(example, ref):
    assert "[unknown-revision]" in example.goldspan("check", f"--base={ref}", code=2).err
    assert "[unknown-revision]" in example.goldspan("diff", "--", ref, code=2).err
    assert example.git("status", "--porcelain") == ""


def test_a_repository_in_a_subfolder_with_a_linked_document(example, tmp_path):
    outer = Repository(tmp_path / "outer")
    inner = Repository(
        shutil.copytree(example.root, outer.root / "qa sets", ignore=shutil.ignore_patterns(".git"))
    )
    (inner.root / CLAIMS).rename(inner.root / "claims.md")
    (inner.root / CLAIMS).symlink_to("../../claims.md")
    outer.git("init", "--quiet")
    branch(outer)
    make_stale(inner)
    assert "2 need review" in markdown(inner, code=1)
    assert (
        f"::error file=qa sets/{DEV},line=1,"
        in inner.goldspan("check", "--base", "main", "--format", "github", code=1).out
    )


@pytest.mark.parametrize("folder", [".", "qa"])
@pytest.mark.slow
def test_a_corpus_under_dvc(example_repository, tmp_path, folder):
    outer = Repository(tmp_path / "outer")
    repo = Repository(
        shutil.copytree(example_repository, outer.root / folder, ignore=shutil.ignore_patterns(".git"))
    )
    outer.git("init", "--quiet")
    store = os.path.relpath(tmp_path / "store", repo.root / ".dvc")
    repo.write(".dvc/config", f"[core]\nremote = store\n['remote \"store\"']\nurl = {store}\n")
    repo.spawn("add", "corpus", module="dvc")
    repo.goldspan("lock", "v1")
    branch(outer)
    shutil.copytree(repo.root / ".dvc/cache", tmp_path / "store")
    make_stale(repo)
    expected = "1 document changed. 2 items affected: 2 need review"
    assert expected in markdown(repo, code=1)

    (repo.root / ".dvc/cache").rename(tmp_path / "cache")
    repo.replace(".dvc/config", store, str(tmp_path / "named-by-the-change"))
    assert expected in markdown(repo, code=1)
    repo.goldspan("releases", "v1", "--export", tmp_path / "v1")
    assert "more than 800 EUR" in Repository(tmp_path / "v1").read(CLAIMS)

    (tmp_path / "store").rename(tmp_path / "named-by-the-change")
    assert "dvc push" in repo.goldspan("check", "--base", "main", code=2).err
    repo.write(".dvc/config.local", repo.read(".dvc/config"))
    repo.git("add", "--force", ".dvc/config.local")
    assert "config.local" in repo.goldspan("check", "--base", "main", code=2).err


def test_diff_between_releases_and_revisions(example):
    example.goldspan("lock", "v1")
    example.commit()
    assert example.goldspan("diff").out == "No difference.\n"
    example.put(RECEIPTS, split="holdout")
    example.replace(CLAIMS, "## 2. Receipts", "## 1a. Forms\n\nUse the portal.\n\n## 2. Receipts")
    example.goldspan("lock", "v2")
    example.commit()
    example.put(RECEIPTS | {"id": "later", "question": "And later?"})
    (summary,) = example.goldspan("diff", "v1", "v2", "--format", "json").json
    assert [(change["id"], change["kind"]) for change in summary["items"]] == [("lost-slip", "added")]
    assert {effect["outcome"] for effect in summary["effects"]} == {"moved"}
    assert example.goldspan("diff", "v1", "v2").out == example.goldspan("diff", "HEAD~1", "HEAD").out
    assert "1 item removed" in example.goldspan("diff", "v2", "v1", "--format", "markdown").out
    assert "And later?" in example.goldspan("diff", "v2").out


def test_the_hooks_command_stops_a_bad_commit(example):
    import yaml

    (hook,) = yaml.safe_load(example.read(".pre-commit-config.yaml"))["repos"][0]["hooks"]
    arguments = hook["entry"].split()[1:]
    example.goldspan(*arguments)
    make_stale(example)
    example.goldspan(*arguments, code=1)


def test_a_reworded_message_cannot_leak_the_holdout(example, monkeypatch):
    problems = record._problems

    def reworded(*arguments):
        for field, cause, *rest in problems(*arguments):
            yield field, "something is amiss: " + cause.replace("(found", "(given"), *rest

    monkeypatch.setattr(record, "_problems", reworded)
    branch(example)
    rows = example.items("holdout")
    rows["appeal"]["key_points"] = "the hidden answer"
    example.write_rows(HOLDOUT, rows.values())
    for form in FORMATS:
        outcome = example.goldspan("check", "--base", "main", "--format", form, code=1)
        assert "the hidden answer" not in outcome.out + outcome.err
    revealed = example.goldspan("check", "--base", "main", "--reveal", code=1).out
    assert "something is amiss" in revealed
    assert "the hidden answer" in revealed


def test_the_summary_and_show_leave_out_the_digests_of_an_import(example):
    example.commit()
    example.write("asked.csv", "id,question\nferry,May I take the ferry?\n")
    example.goldspan("import", "table", "asked.csv")
    made = example.items("inbox")["ferry"]["provenance"]["made"]
    for command in (["diff", "HEAD"], ["show", "ferry"]):
        said = example.goldspan(*command).out
        assert "asked.csv" in said and made not in said


def test_an_unknown_base_is_answered_with_the_branches(example):
    example.commit()
    example.git("branch", "trunk")
    assert "trunk" in example.goldspan("check", "--base", "mian", code=2).err
