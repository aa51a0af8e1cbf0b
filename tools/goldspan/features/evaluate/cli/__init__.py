"""`run`, `score`, `compare`, `calibrate` and `report`. Each imports its workflow only when it runs."""

from goldspan.features.evaluate.cli.comparing import calibrate, compare
from goldspan.features.evaluate.cli.scoring import report, run, score

__all__ = ["calibrate", "compare", "report", "run", "score"]
