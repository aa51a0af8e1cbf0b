import asyncio
import json
import subprocess
import sys

import numpy
import pandas
import pytest

import goldspan
from tests.features.evaluate.scored import CAP, IDS, NOISE, PERFECT, means
from tests.repository import item

ROWS = [
    {"id": name, "retrieved": [IDS[text] for text in texts], "answer": answer}
    for name, (texts, answer) in PERFECT.items()
]


def ask(request):
    return next(row for row in ROWS if row["id"] == request["id"])


async def ask_later(id, question):
    await asyncio.sleep(0)
    return ask({"id": id})


def code_of(call, *arguments, **options):
    with pytest.raises(goldspan.InputError) as raised:
        call(*arguments, **options)
    return raised.value.findings[0].code


def test_items_are_those_of_the_remap_stage_and_follow_edits(desk, opened):
    assert opened.items("dev").to_pandas().set_index("id")["evidence"].to_dict() == {
        name: row["evidence"] for name, row in desk.resolve().items()
    }
    [cap] = opened.items(tag="travel", risk=["high", "low"])
    assert (cap.id, cap.state, cap.tags, cap.evidence[0].quote) == ("cap", "ok", ("travel",), CAP)
    desk.replace("corpus/policy.md", "140", "160")
    [cap] = opened.items(risk="high")
    assert (cap.state, cap.evidence[0].verdict) == ("review", "edited")
    assert opened.items("inbox").to_pandas().shape == (0, 4)


def test_every_way_in_gives_the_scores_of_the_command_line(desk, opened, capfd):
    expected = means(desk.score())
    frame = pandas.DataFrame(ROWS).assign(behavior=numpy.nan, asked=pandas.Timestamp("2026-01-01"))
    frame["retrieved"] = frame["retrieved"].map(numpy.array)

    async def in_a_notebook():
        return opened.evaluate(ask_later), await opened.evaluate_async(ask_later)

    results = [opened.evaluate(ask), opened.evaluate(ask_later), *asyncio.run(in_a_notebook())]
    results += map(opened.score, [ROWS, iter(ROWS), frame, frame.set_index("id"), desk.root / "run.jsonl"])
    for result in results:
        assert {name: one.mean for name, one in result.metrics.items()} == expected
        assert means(json.loads(result.path.read_text("utf-8"))) == expected
    assert list(results[0].to_pandas()["id"]) == sorted(PERFECT)
    assert capfd.readouterr() == ("", "")


def test_evaluate_async_runs_on_the_callers_loop_and_stops_when_cancelled(opened):
    loops = []

    async def main():
        async def cancelling(request):
            loops.append(asyncio.get_running_loop())
            task.cancel()
            await asyncio.wait([task])
            return ask(request)

        task = asyncio.create_task(opened.evaluate_async(cancelling, concurrency=1))
        await asyncio.wait([task])
        return asyncio.get_running_loop()

    assert loops == [asyncio.run(main())]


def test_a_failed_question_scores_zero_and_old_replies_are_kept_only_when_asked(opened):
    asked = []

    def flaky(request):
        asked.append(request["id"])
        return 1 / 0 if request["id"] == "cap" else ask(request)

    result = opened.evaluate(flaky)
    assert (result.omitted, result.failures) == (("cap",), {"cap": "ZeroDivisionError: division by zero"})
    assert "1 with no reply" in repr(result)
    opened.evaluate(flaky)
    assert len(asked) == 12
    opened.evaluate(flaky, resume=True)
    assert asked[12:] == ["cap"]


def test_compare_uses_the_gates_of_the_repository_from_any_folder(desk, opened):
    desk.configure(gates={"regression": {"recall@10": 0}})
    before = opened.score(ROWS, name="old")
    after = opened.score([row | {"retrieved": [IDS[NOISE]]} for row in ROWS], name="new")
    change = goldspan.compare(before.path, after, metric="Recall@10")
    assert (change.difference, len(change.regressed)) == (-1, 4)
    assert [gate.name for gate in change.gates] == ["regression: recall@10"]
    assert "recall@10" in set(change.to_pandas()["metric"])


def test_the_holdout_is_guarded_as_on_the_command_line(desk, opened):
    desk.put(item("secret", NOISE, ground_truth_answer="On Fridays."), split="holdout")
    assert "secret" not in [one.id for one in opened.items()]
    assert [one.id for one in opened.items("holdout")] == ["secret"]
    rows = [{"id": "secret", "retrieved": [NOISE]}]
    assert code_of(opened.score, rows, split="holdout") == "holdout-unlocked"
    assert code_of(opened.evaluate, pytest.fail, split="holdout") == "holdout-unlocked"
    assert code_of(opened.score, rows) == "unknown-item"
    desk.commit()
    desk.goldspan("lock", "v1")
    opened.score(rows, split="holdout")
    opened.evaluate(lambda question: [NOISE], split="holdout")
    assert len(desk.snapshot("testsets/main/holdout_uses")) == 2


def test_find_add_and_check(desk, opened):
    [passage] = opened.find("canteen", limit=1)
    added = opened.add("When is the canteen shut?", "On Fridays.", passage.text, tags=["food"])
    assert desk.items("inbox")[added.id]["evidence"][0]["quote"] == NOISE
    desk.replace("corpus/policy.md", "140", "160")
    report, printed = opened.check(), desk.goldspan("check", "--format", "json", code=1).json
    assert not report.passed
    assert list(report.to_pandas()["message"]) == [one["message"] for one in printed["findings"]]


def test_bad_input_raises_input_error(desk, opened):
    assert code_of(goldspan.open, desk.root / "mistyped") == "no-repository"
    assert code_of(goldspan.open(desk.root, "other").items) == "unknown-testset"
    assert code_of(opened.items, "train") == code_of(opened.items, risk="huge") == "schema"
    assert code_of(opened.items, tag="travle") == "unknown-tag"
    assert code_of(opened.evaluate, 5) == "no-system"
    assert code_of(opened.evaluate, lambda request: sys.exit(1)) == "system-failed"
    assert code_of(opened.score, ROWS, k=0) == code_of(opened.score, [{"id": "cap"}]) == "schema"
    assert code_of(opened.score, ROWS * 2) == "duplicate-id"
    for rows in ([], ["cap"], [{"id": "cap", "retrieved": [object()]}]):
        assert code_of(opened.score, rows) == "run"
    assert code_of(opened.score, ROWS[0]) == code_of(goldspan.compare, 1, 2) == "usage"
    assert code_of(opened.score, desk.root / "absent.jsonl")
    assert code_of(opened.find, " ") == code_of(opened.add, "Why?", colour="red") == "schema"
    assert code_of(opened.add, "Why?", "So.", "Not in any document.") == "quote-not-found"


def test_views_are_short_and_keep_text_as_text(desk, opened):
    markup = "<script>alert(1)</script>"
    desk.put(item(markup, NOISE, question=markup * 20))
    result = opened.score(ROWS, name=markup)
    items = opened.items()
    for view in (items, items[0], result, result.items, goldspan.compare(result, opened.score(ROWS))):
        assert len(repr(view)) < 200
        assert "&lt;script&gt;" in view._repr_html_() and "<script" not in view._repr_html_()
        assert len(view.to_pandas())


def test_importing_the_package_and_the_plug_in_loads_nothing_more():
    script = (
        "import sys, pytest; known = set(sys.modules); import goldspan.pytest_plugin; "
        "print(*sorted(set(sys.modules) - known)); "
        "goldspan.open; print('pandas' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == [
        "goldspan",
        "goldspan.lazy",
        "goldspan.pytest_plugin",
        "goldspan.version",
        "False",
    ]


def test_history_baselines_and_own_metrics(desk, opened):
    def brief(item, reply):
        return numpy.bool_(len(reply["answer"]) < 30)

    desk.configure(gates={"new_failures": {"all": 0}})
    first = opened.evaluate(ask, save="v1", metrics=[brief])
    assert (first.metrics["team.brief"].mean, first.usage["latency_ms"].n) == (pytest.approx(4 / 6), 6)
    second = opened.score(ROWS[1:], baseline="v1", metrics={"brief": brief})
    assert (second.standing, second.baseline.newly_failed) == ("failed", ("cap",))
    assert goldspan.compare("v1", second, metric="team.brief").regressed[0].id == "cap"
    frame = opened.history().to_pandas()
    assert (frame["name"][0], list(frame["pass"])) == ("v1", [1, pytest.approx(5 / 6)])
    assert opened.score(opened.runs()[0].path, baseline=first.path).standing == "met"
    assert code_of(opened.score, ROWS, metrics=[lambda item, reply: 1, lambda item, reply: 0]) == "schema"
    assert code_of(opened.score, ROWS, baseline="v2") == "no-result"
