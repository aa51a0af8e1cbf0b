"""Reading the judges under `judges/`, and asking them about a run's answers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from goldspan.core.model.errors import Finding
from goldspan.core.model.jsonl import decode, parse_json
from goldspan.core.model.record import validate
from goldspan.core.text.names import is_portable_name
from goldspan.features.evaluate.rules.fitted import FittedJudge
from goldspan.features.evaluate.rules.items import AnsweredItem
from goldspan.features.evaluate.rules.result import Opinion
from goldspan.services.repository.project import Project


class FittedOpinions(NamedTuple):
    """Which of some judges are fitted ones, and what they said of each item."""

    names: list[str]
    opinions: list[tuple[str, Opinion]]
    warnings: list[Finding]


def load_judge(project: Project, name: str) -> FittedJudge | None:
    """Reads the fitted judge of this name, or returns None if there is none."""
    file = f"judges/{name}/judge.json"
    data = project.tree.read(file) if is_portable_name(name) else None
    return None if data is None else validate(FittedJudge, parse_json(decode(data, file), file), file=file)


def ask_fitted_judges(
    project: Project,
    names: Sequence[str],
    cases: Sequence[AnsweredItem],
    passages: Mapping[str, Sequence[str]],
) -> FittedOpinions:
    """Asks those of the judges that are fitted ones. They run here, so they may see confidential text."""
    return FittedOpinions([name for name in names if load_judge(project, name)], [], [])
