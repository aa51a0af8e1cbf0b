"""Scoring one item at a time, as a test runner does."""

from dataclasses import replace

from goldspan.core.model.errors import InputError
from goldspan.core.model.run import Reply, Run
from goldspan.features.evaluate.cases import ScoringSet
from goldspan.features.evaluate.holdout import log_use
from goldspan.features.evaluate.rules.result import ItemScore
from goldspan.features.evaluate.score import score_cases, score_run, scoring_settings


class ItemScorer:
    """Scores single replies by the rules of `score`. A use of the holdout is logged once, at the first."""

    def __init__(self, scoring_set: ScoringSet, command: str) -> None:
        self.scoring_set, self._command = scoring_set, command
        self.settings = scoring_settings(scoring_set.project)
        self._must_log = scoring_set.split == "holdout"

    def score(self, reply: Reply, system: str) -> ItemScore:
        """Scores the reply to an item that is not under review."""
        if self._must_log:
            self._log_use(system)
        run = Run(system, system, {reply.id: reply}, {})
        cases = self.scoring_set.cases(run, [reply.id])
        [score], panel = score_cases(self.scoring_set, run, cases, self.settings)
        if any(judged.measured < judged.of for judged in panel.measured.values()):
            # No summary will show that a judge was silent, so the item must not pass without it.
            cause = "; ".join(opinion.reason for opinion in score.opinions if opinion.value is None)
            raise InputError.of("not-judged", f"a judge gave no value: {cause}", "Run the test again.")
        if score.unmeasured:
            raise InputError([replace(warning, severity="error") for warning in panel.warnings])
        return score

    def _log_use(self, system: str) -> None:
        """The log comes before any score is seen, since the runner may be stopped. So it has no means."""
        project = self.scoring_set.project
        blank = score_run(self.scoring_set, Run(system, system, {}, {}), self.settings.by_rules_alone)
        log_use(project, blank.model_copy(update={"metrics": {}}), self._command)
        self._must_log = False
