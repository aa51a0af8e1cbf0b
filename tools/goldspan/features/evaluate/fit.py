"""`judge fit`: a judge that learns from people's labels on a saved result."""

import json
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.text.names import is_portable_name
from goldspan.features.evaluate.fitted_judges import judge_file, weights_folder
from goldspan.features.evaluate.labels import other_answers, read_labels
from goldspan.features.evaluate.rules.cautions import caution
from goldspan.features.evaluate.rules.fitted import (
    FittedJudge,
    FittedMetric,
    JudgedAnswer,
    Language,
    LexicalJudge,
    TunedEncoder,
    UnseenAgreement,
)
from goldspan.features.evaluate.rules.fitting import LabelledAnswer, agreement_of, fit_lexical, folds_of
from goldspan.features.evaluate.rules.lexical import features_of
from goldspan.features.evaluate.rules.made_examples import made_examples
from goldspan.features.evaluate.saved_answers import SavedAnswers, saved_answers
from goldspan.features.evaluate.tuning import PairClassifier, Tuning, weights_digest
from goldspan.services.repository import dvc
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing

_ENOUGH_LABELS = 100
_ENOUGH_OF_A_KIND = 20


@dataclass(frozen=True)
class FitOutcome:
    """A new judge, and how well it and its rivals agree with people on the same unseen labels."""

    name: str
    path: str
    metric: FittedMetric
    labels: int
    agreement: UnseenAgreement
    rivals: dict[str, UnseenAgreement]
    """`rules` for correctness, and `lexical` beside an encoder."""
    made_examples: int | None
    """Absent for a lexical judge."""
    warnings: tuple[Finding, ...]


def fit_judge(
    project: Project,
    name: str,
    result_path: Path,
    labels_path: Path,
    metric: FittedMetric,
    *,
    tuning: Tuning | None = None,
    relevant: int | None = None,
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> FitOutcome:
    """Fits a judge and writes it under `judges/`, in place of any of that name."""
    if not (re.fullmatch(r"\w[\w.-]{0,59}", name) and is_portable_name(name)):
        raise InputError.of(
            "usage", f"`{name}` cannot name a judge", "Use up to 60 letters, digits, dots and hyphens."
        )
    saved = saved_answers(project, result_path, metric)
    labelled, warnings = _labelled(saved, labels_path, relevant, encoding)
    features = [features_of(metric, one.judged) for one in labelled]
    lexical = fit_lexical(metric, labelled, features)
    verdicts = {
        "lexical": [
            lexical.model_for(one.judged).score(own) >= 0.5
            for one, own in zip(labelled, features, strict=True)
        ]
    }
    if metric == "correctness":
        verdicts["rules"] = [bool(own["rules_pass"]) for own in features]
    # Training is slow, so an encoder is measured on one fold only.
    rows = [row for row, fold in enumerate(folds_of(labelled)) if not (tuning and fold)]
    unseen = [labelled[row] for row in rows]
    rivals = {rival: agreement_of([said[row] for row in rows], unseen) for rival, said in verdicts.items()}
    with tempfile.TemporaryDirectory(dir=project.state("judges")) as scratch:
        model: LexicalJudge | TunedEncoder
        if tuning:
            model, agreement = _tune(
                metric, labelled, unseen, saved.dev_items, tuning, Path(scratch, "model"), progress
            )
        else:
            model, agreement = lexical, rivals.pop("lexical")
        judge = FittedJudge(
            judge_format=1,
            metric=metric,
            labels=len(labelled),
            languages=_languages(labelled),
            agreement=agreement,
            model=model,
        )
        _save(project, name, judge, Path(scratch))
    made = model.made_examples if isinstance(model, TunedEncoder) else None
    warnings += _doubts(labelled, agreement, rivals)
    return FitOutcome(name, judge_file(name), metric, len(labelled), agreement, rivals, made, tuple(warnings))


def _labelled(
    saved: SavedAnswers, path: Path, relevant: int | None, encoding: str
) -> tuple[list[LabelledAnswer], list[Finding]]:
    labels = read_labels(path, relevant, encoding)
    labelled = [
        LabelledAnswer(saved.answers[one.id], labels[one.id].value >= 0.5, one.group)
        for one in saved.result.items
        if one.id in labels and one.id in saved.answers and one.id not in saved.incomplete
    ]
    if not labelled:
        cause = f"labels no usable answer of the result; its first id is `{next(iter(labels))}`"
        raise InputError.of("nothing-shared", cause, "Label a sheet from `goldspan judge sample`.", file=path)
    if len({one.good for one in labelled}) < 2 or not any(folds_of(labelled)):
        cause = "needs both good and bad answers, to more than one question"
        raise InputError.of(
            "too-few-labels", cause, f"Label about {_ENOUGH_LABELS} answers, of both kinds.", file=path
        )
    unknown = [item_id for item_id in labels if item_id not in saved.answers]
    incomplete = [item_id for item_id in saved.incomplete if item_id in labels]
    return labelled, [
        *caution(
            "not-judged",
            "labelled, but not an answer in the result to which the metric applies",
            unknown,
            "They are left out.",
        ),
        *caution(
            "unplaced-passage",
            "retrieved text that the corpus does not contain",
            incomplete,
            "They are left out.",
        ),
        *other_answers(labels, saved.result),
    ]


def _tune(
    metric: FittedMetric,
    labelled: Sequence[LabelledAnswer],
    unseen: Sequence[LabelledAnswer],
    dev_items: Sequence[Item],
    tuning: Tuning,
    folder: Path,
    progress: Progress,
) -> tuple[TunedEncoder, UnseenAgreement]:
    questions, groups = (
        {one.judged.question_digest for one in unseen},
        {one.group for one in unseen if one.group},
    )
    seen = [one for one in labelled if one.judged.question_digest not in questions]
    items = [
        item
        for item in dev_items
        if JudgedAnswer(item.question, "", ()).question_digest not in questions and item.group not in groups
    ]
    # Made examples are easier than real answers, and must not outnumber them.
    made = made_examples(metric, items, len(seen))
    classifier = PairClassifier(tuning.base, tuning.max_tokens)
    classifier.train([*seen, *made], tuning.epochs, progress)
    classifier.save(folder)
    encoder = TunedEncoder(
        base=tuning.base,
        max_tokens=tuning.max_tokens,
        made_examples=len(made),
        weights_digest=weights_digest(folder),
        trained_on=tuple(sorted({one.judged.digest for one in seen})),
    )
    scores = classifier.scores([one.judged for one in unseen], progress)
    return encoder, agreement_of([score >= 0.5 for score in scores], unseen)


def _save(project: Project, name: str, judge: FittedJudge, scratch: Path) -> None:
    """The judge's file comes last. It has the digest of its weights, so it is never used with others."""
    weights = project.tree.locate(weights_folder(name))
    with editing(project) as edit:
        if weights.exists():
            shutil.move(weights, scratch / "replaced")
        if isinstance(judge.model, TunedEncoder):
            weights.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(scratch / "model", weights)
            dvc.ask(project.root, "add", "--quiet", weights_folder(name))
        else:
            weights.with_suffix(".dvc").unlink(missing_ok=True)
        edit.write(judge_file(name), json.dumps(judge.model_dump(mode="json"), indent=1) + "\n")


def _languages(labelled: Sequence[LabelledAnswer]) -> tuple[Language, ...]:
    counts = Counter(one.judged.language for one in labelled)
    return tuple(
        sorted(
            name for name, count in counts.items() if count >= min(_ENOUGH_OF_A_KIND, max(counts.values()))
        )
    )


def _doubts(
    labelled: Sequence[LabelledAnswer], own: UnseenAgreement, rivals: dict[str, UnseenAgreement]
) -> Iterator[Finding]:
    good = sum(one.good for one in labelled)
    if len(labelled) < _ENOUGH_LABELS or min(good, len(labelled) - good) < _ENOUGH_OF_A_KIND:
        cause = f"too few labels to trust the judge: {good:,} good and {len(labelled) - good:,} bad answers"
        remedy = f"Label at least {_ENOUGH_LABELS} answers, with {_ENOUGH_OF_A_KIND} of each kind."
        yield Finding("too-few-labels", cause, remedy, severity="warning")
    if better := [name for name, rival in rivals.items() if (rival.kappa or 0) > (own.kappa or 0)]:
        cause = f"the judge agrees with people less than `{better[0]}` does on the same labels"
        yield Finding(
            "judge-no-better", cause, "Use that instead, or label more answers.", severity="warning"
        )
