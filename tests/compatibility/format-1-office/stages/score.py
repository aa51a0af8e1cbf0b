"""Scores the built-in BM25 on the dev split, so that `dvc metrics diff` shows what a change did."""

import goldspan

if __name__ == "__main__":
    goldspan.run_stage(goldspan.score_dev)
