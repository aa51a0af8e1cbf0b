"""Sends what needs a person to Argilla, if the environment names a server."""

import goldspan

if __name__ == "__main__":
    goldspan.run_stage(goldspan.push_review)
