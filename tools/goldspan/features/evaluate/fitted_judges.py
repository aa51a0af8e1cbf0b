"""Reading the judges under `judges/`, and asking them about a run's answers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.jsonl import decode, parse_json
from goldspan.core.model.record import validate
from goldspan.core.text.names import is_portable_name
from goldspan.features.evaluate.rules.cautions import caution
from goldspan.features.evaluate.rules.fitted import FittedJudge, JudgedAnswer, LexicalJudge, TunedEncoder
from goldspan.features.evaluate.rules.items import AnsweredItem
from goldspan.features.evaluate.rules.judging import reference_of
from goldspan.features.evaluate.rules.lexical import features_of
from goldspan.features.evaluate.rules.result import Opinion
from goldspan.features.evaluate.tuning import saved_classifier
from goldspan.services.repository.project import Project


class FittedOpinions(NamedTuple):
    """Which of some judges are fitted ones, and what they said of each item."""

    names: list[str]
    opinions: list[tuple[str, Opinion]]
    warnings: list[Finding]


class _Score(NamedTuple):
    value: float
    training: Literal["cross_fitted", "trained_on"] | None


def judge_file(name: str) -> str:
    """Gives the path of a fitted judge in the repository."""
    return f"judges/{name}/judge.json"


def weights_folder(name: str) -> str:
    """Gives the path of a fine-tuned judge's weights."""
    return f"judges/{name}/model"


def load_judge(project: Project, name: str) -> FittedJudge | None:
    """Reads the fitted judge of this name, or returns None if there is none."""
    file = judge_file(name)
    data = project.tree.read(file) if is_portable_name(name) else None
    return None if data is None else validate(FittedJudge, parse_json(decode(data, file), file), file=file)


def ask_fitted_judges(
    project: Project,
    names: Sequence[str],
    cases: Sequence[AnsweredItem],
    passages: Mapping[str, Sequence[str]],
) -> FittedOpinions:
    """Asks those of the judges that are fitted ones. They run here, so they may see confidential text."""
    found = FittedOpinions([], [], [])
    for name in dict.fromkeys(names):
        if not (judge := load_judge(project, name)):
            continue
        answers = dict(_answers(judge, cases, passages))
        found.names.append(name)
        found.opinions.extend(
            zip(answers, _opinions(project, name, judge, list(answers.values())), strict=True)
        )
        found.warnings.extend(_warnings(name, judge, answers))
    return found


def _answers(
    judge: FittedJudge, cases: Sequence[AnsweredItem], passages: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, JudgedAnswer]]:
    for case in cases:
        item, reference = case.item, reference_of(case.item)
        if case.answer is not None and (reference or judge.metric == "faithfulness"):
            sources = (reference,) if judge.metric == "correctness" else tuple(passages[item.id])
            yield item.id, JudgedAnswer(item.question, case.answer, sources)


def _opinions(
    project: Project, name: str, judge: FittedJudge, answers: Sequence[JudgedAnswer]
) -> Iterator[Opinion]:
    model = judge.model
    if isinstance(model, LexicalJudge):
        scores = _lexical_scores(name, judge, model, answers)
    else:
        scores = _encoder_scores(project, name, model, answers)
    for judged, score in zip(answers, scores, strict=True):
        value, reason = float(score.value >= 0.5), f"scored {score.value:.2f}, where 0.5 passes"
        if not judged.answer.strip():
            value, reason = 0, "there is no answer"
        yield Opinion(
            metric=judge.metric, judge=name, value=value, reason=reason, fitted=True, training=score.training
        )


def _lexical_scores(
    name: str, judge: FittedJudge, lexical: LexicalJudge, answers: Sequence[JudgedAnswer]
) -> Iterator[_Score]:
    for judged in answers:
        model, features = lexical.model_for(judged), features_of(judge.metric, judged)
        if unknown := model.weights.keys() - features.keys():
            cause = f"uses the measure `{min(unknown)}`, which this goldspan does not have"
            raise InputError.of(
                "bad-judge", cause, "Fit the judge again, or upgrade goldspan.", file=judge_file(name)
            )
        yield _Score(model.score(features), None if model is lexical.model else "cross_fitted")


def _encoder_scores(
    project: Project, name: str, encoder: TunedEncoder, answers: Sequence[JudgedAnswer]
) -> Iterator[_Score]:
    folder = weights_folder(name)
    classifier = saved_classifier(project.tree.locate(folder), encoder.weights_digest, encoder.max_tokens)
    if classifier is None:
        saved_classifier.cache_clear()
        remedy = f"Fetch them with `dvc pull {folder}.dvc`, or fit the judge again."
        raise InputError.of("no-weights", f"does not contain the weights of `{name}`", remedy, file=folder)
    seen = set(encoder.trained_on)
    for judged, value in zip(answers, classifier.scores(answers), strict=True):
        yield _Score(value, "trained_on" if judged.digest in seen else None)


def _warnings(name: str, judge: FittedJudge, answers: Mapping[str, JudgedAnswer]) -> Iterator[Finding]:
    foreign = [item_id for item_id, judged in answers.items() if judged.language not in judge.languages]
    what = f"`{name}` learned from {' and '.join(judge.languages)}, and judged another language"
    yield from caution("judge-other-language", what, foreign, "Label some of those, and fit it again.")
    if not answers:
        cause = f"`{name}` judged nothing, as no item has an answer with what {judge.metric} needs"
        yield Finding(
            "judge-unused",
            cause,
            "The run needs answers, and correctness needs references.",
            severity="warning",
        )
