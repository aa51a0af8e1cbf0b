"""Sampling a result, fitting a judge to its labels, and scoring and calibrating with that judge."""

import csv
import io
import json
import random
import shutil

import numpy
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from goldspan.core.model.item import Item
from goldspan.features.evaluate.rules.fitted import JudgedAnswer
from goldspan.features.evaluate.rules.fitting import LabelledAnswer, fit_lexical, folds_of
from goldspan.features.evaluate.rules.made_examples import made_examples
from tests.features.evaluate.scored import by_id
from tests.repository import item

COLOURS = ["amber", "beige", "coral", "denim", "ebony", "fawn", "green", "hazel", "ivory", "jade"]
THINGS = ["badge", "folder", "locker", "ticket", "voucher", "permit"]
FIT = ("judge", "fit", "ours", "result.json", "labels.jsonl", "--metric")


@pytest.fixture
def team(repo):
    """Sixty items. This team wants both words of a reference, where the rules pass one of the two."""
    items, run, labels, facts = [], [], [], []
    for n in range(60):
        colour, thing, good = COLOURS[n % 10], THINGS[n // 10], n % 3 != 0
        facts.append(f"Desk {n} keeps the {colour} {thing}.")
        fields = {"question": f"What is kept at desk {n}?", "ground_truth_answer": f"The {colour} {thing}."}
        items.append(item(f"q{n}", facts[-1], **fields))
        answer = f"It keeps the {colour if good else 'purple'} {thing}."
        run.append({"id": f"q{n}", "retrieved": [facts[-1]], "answer": answer})
        labels.append({"id": f"q{n}", "label": good})
    repo.write("corpus/policy.md", "\n\n".join(facts) + "\n")
    repo.put(*items)
    repo.write_rows("run.jsonl", run)
    repo.write_rows("labels.jsonl", labels[:45])
    repo.goldspan("score", "run.jsonl", "--output", "result.json")
    return repo


def judged(repo, code=0):
    return repo.goldspan(
        "score", "run.jsonl", "--judge", "ours", "-o", "judged.json", "--format", "json", code=code
    )


@pytest.mark.parametrize("metric", ["correctness", "faithfulness"])
def test_a_judge_learns_what_the_team_wants(team, metric):
    outcome = team.goldspan(*FIT, metric, "--format", "json")
    assert outcome.json["agreement"] == {"n": 45, "observed": 1, "kappa": 1}
    assert "too few labels" in outcome.err
    stored = team.read("judges/ours/judge.json")
    assert "purple" not in stored and json.loads(stored)["agreement"]["kappa"] == 1
    assert (
        "Cross-validated" in team.goldspan(*FIT, metric).out and team.read("judges/ours/judge.json") == stored
    )

    items = by_id(judged(team).json)
    assert [items[f"q{n}"]["metrics"][metric] for n in range(60)] == [float(n % 3 != 0) for n in range(60)]
    assert (items["q57"]["metrics"]["pass"], items["q57"]["decided_by"]) == (0, "fitted_judge")
    assert [items[name]["opinions"][0]["training"] for name in ("q0", "q59")] == ["cross_fitted", None]

    found = team.goldspan(
        "calibrate", "judged.json", "labels.jsonl", "--metric", metric, "--format", "json"
    ).json
    assert (found["cross_fitted"], found["overall"]["labelled"]) == (45, 45)
    assert found["overall"]["judge_weight"] > 0


def test_a_label_never_decides_its_own_item():
    """Only the label on the first question links the feature to a good answer."""
    labelled = [LabelledAnswer(JudgedAnswer(f"q{n}", "a", ()), n == 0) for n in range(10)]
    judge = fit_lexical("faithfulness", labelled, [{"f": float(n == 0)} for n in range(10)])
    assert judge.model.score({"f": 1}) > 0.5 > judge.model_for(labelled[0].judged).score({"f": 1})


def test_variants_of_a_question_share_a_fold():
    asked = [("a?", "g"), ("b?", "g"), ("B", None), ("c?", None)]
    folds = folds_of(
        [LabelledAnswer(JudgedAnswer(question, "", ()), True, group) for question, group in asked]
    )
    assert folds[0] == folds[1] == folds[2] != folds[3]


def test_the_regression_is_that_of_scikit_learn():
    draw = random.Random(0)
    features = [{"a": draw.random(), "b": draw.gauss(5, 3)} for _ in range(200)]
    good = [row["a"] + draw.gauss(0, 0.3) > 0.5 for row in features]
    labelled = [LabelledAnswer(JudgedAnswer(f"q{n}", "", ()), one) for n, one in enumerate(good)]
    model = fit_lexical("faithfulness", labelled, features).model
    values = StandardScaler().fit_transform(numpy.array([list(row.values()) for row in features]))
    expected = LogisticRegression(C=1 / 4).fit(values, good).predict_proba(values)[:, 1]
    assert [model.score(row) for row in features] == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_sample_is_a_blank_sheet_that_is_never_overwritten(team, name):
    assert (
        team.goldspan("judge", "sample", "result.json", "-o", name, "-n", 30, "--format", "json").json["rows"]
        == 30
    )
    assert "contains no label" in team.goldspan("calibrate", "result.json", name, code=2).err
    team.goldspan("judge", "sample", "result.json", "-o", name)
    team.write(name, "id,label\nq1,yes\n")
    assert "may contain edits" in team.goldspan("judge", "sample", "result.json", "-o", name, code=2).err


def test_a_filled_sheet_fits_a_judge_to_its_own_result_only(team):
    team.goldspan("judge", "sample", "result.json", "-n", 30, "--metric", "faithfulness")
    header, *rows = csv.reader(io.StringIO(team.read("labels.csv").lstrip("\ufeff")))
    assert header == ["id", "label", "question", "passages", "answer"]
    assert [row[0] for row in rows] != sorted(row[0] for row in rows) and rows[0][3].startswith("Desk ")
    filled = [[row[0], "No" if "purple" in row[4] else "是", *row[2:]] for row in rows]
    team.write("labels.csv", "\r\n".join(";".join(row) for row in [header, *filled]))
    fit = ("judge", "fit", "ours", "result.json", "labels.csv", "--metric", "faithfulness")
    assert "other-answer" not in team.goldspan(*fit).err
    team.write("result.json", team.read("result.json").replace("purple", "violet"))
    assert "other-answer" in team.goldspan(*fit).err
    assert "other-answer" in team.goldspan("calibrate", "result.json", "labels.csv").err


@pytest.mark.parametrize("command", [(*FIT, "correctness"), ("judge", "sample", "result.json")])
def test_the_holdout_is_refused(team, command):
    result = team.read("result.json")
    team.write("result.json", json.dumps(json.loads(result) | {"split": "holdout"}))
    assert "is a result of the holdout" in team.goldspan(*command, code=2).err
    team.write("result.json", result)
    first, *rest = team.rows("testsets/main/dev.jsonl")
    team.write_rows("testsets/main/dev.jsonl", rest)
    team.write_rows("testsets/main/holdout.jsonl", [first])
    assert "now in the holdout (q0)" in team.goldspan(*command, code=2).err
    assert not (team.root / "judges").exists() and not (team.root / "labels.csv").exists()


def test_what_cannot_be_learned_from_is_refused(team):
    assert "cannot name a judge" in team.goldspan("judge", "fit", "../x", *FIT[3:], "correctness", code=2).err
    assert "not a saved result" in team.goldspan("judge", "sample", "run.jsonl", code=2).err
    team.replace("corpus/policy.md", "Desk 0 keeps", "Desk 0 holds")
    assert "has changed since" in team.goldspan(*FIT, "faithfulness", code=2).err
    team.write_rows("labels.jsonl", [{"id": f"q{n}", "label": 1} for n in range(9)])
    assert "both good and bad" in team.goldspan(*FIT, "correctness", code=2).err


def test_a_damaged_judge_is_named(team):
    team.goldspan(*FIT, "correctness")
    team.write("judges/ours/judge.json", team.read("judges/ours/judge.json").replace("term_recall", "luck"))
    assert "uses the measure `luck`" in judged(team, code=2).err
    team.write("judges/ours/judge.json", "{}")
    assert "judges/ours/judge.json" in judged(team, code=2).err


def test_made_examples_spoil_the_reference():
    references = ["Up to 30 days.", "Taxis are not paid.", "可以报销。", "Your manager."] * 5
    items = [Item(id=f"q{n}", question=f"q{n}?", ground_truth_answer=one) for n, one in enumerate(references)]
    made = made_examples("correctness", items, 100)
    assert all((one.judged.answer == one.judged.sources[0]) == one.good for one in made)
    wrong = {one.judged.answer for one in made if not one.good}
    assert {"Taxis are paid.", "不可以报销。"} <= wrong and wrong & set(references)
    assert any(answer.startswith("Up to") and answer not in references for answer in wrong)
    assert len(made_examples("correctness", items, 7)) == 6


@pytest.mark.slow
def test_an_encoder_is_tuned_kept_under_dvc_and_never_calibrated_on_its_own_labels(team, tmp_path_factory):
    pytest.importorskip("torch", reason="needs the models extra")
    transformers = pytest.importorskip("transformers", reason="needs the models extra")
    base, words = (
        tmp_path_factory.mktemp("base"),
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "purple", *COLOURS, *THINGS],
    )
    (base / "vocab.txt").write_text("\n".join(words))
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes)).save_pretrained(base)

    outcome = team.goldspan(*FIT, "correctness", "--model", base, "--epochs", 1, "--format", "json").json
    assert (
        outcome["agreement"]["n"] == outcome["rivals"]["lexical"]["n"] == 9 and outcome["made_examples"] == 36
    )
    tracked = team.git("ls-files", "--others", "--exclude-standard", "judges").split()
    assert tracked == ["judges/ours/.gitignore", "judges/ours/judge.json", "judges/ours/model.dvc"]

    assert {one["metrics"]["correctness"] for one in judged(team).json["items"]} <= {0, 1}
    calibrated = team.goldspan("calibrate", "judged.json", "labels.jsonl", "--format", "json")
    assert (calibrated.json["overall"]["labelled"], calibrated.json["overall"]["judged"]) == (9, 24)
    assert "on which the judge was trained: 36 items" in calibrated.err

    shutil.rmtree(team.root / "judges/ours/model")
    assert "dvc pull" in team.spawn("score", "run.jsonl", "--judge", "ours", code=2).err
    team.goldspan(*FIT, "correctness")
    assert not (team.root / "judges/ours/model.dvc").exists()
