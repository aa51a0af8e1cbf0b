"""A newly fitted judge as text."""

from typing import TYPE_CHECKING

from goldspan.core.text.messages import counted
from goldspan.services.terminal.sections import ReportSection, as_text

if TYPE_CHECKING:
    from goldspan.features.evaluate.fit import FitOutcome


def fit_text(outcome: "FitOutcome") -> str:
    """Renders a judge's agreement with people beside that of its rivals."""
    tuned = outcome.made_examples is not None
    made = f" and {counted(outcome.made_examples or 0, 'example')} made from dev items" if tuned else ""
    opening = f"Fitted `{outcome.name}` for {outcome.metric} to {counted(outcome.labels, 'label')}{made}."
    measured = "On the questions that were kept out of training:" if tuned else "Cross-validated by question:"
    rows = [
        [name, "-" if one.kappa is None else f"{one.kappa:.3f}", f"{one.observed:.1%}", f"{one.n:,}"]
        for name, one in [(outcome.name, outcome.agreement), *outcome.rivals.items()]
    ]
    keep = f"Commit judges/{outcome.name}/{', and run `dvc push`' if tuned else ''}."
    return as_text(
        [
            ReportSection(lines=[opening, measured]),
            ReportSection(header=["judge", "kappa", "agreement", "n"], rows=rows),
            ReportSection(lines=[f"{keep} Next: goldspan score RUN --judge {outcome.name}"]),
        ]
    )
