"""`run`, `score`, `compare`, `calibrate` and `report`. Each imports its workflow only when it runs."""

from goldspan.cli.evaluate.comparing import calibrate, compare
from goldspan.cli.evaluate.scoring import report, run, score

__all__ = ["calibrate", "compare", "report", "run", "score"]
