"""Gives every piece of evidence its verdict and today's chunk ids."""

import goldspan

if __name__ == "__main__":
    goldspan.run_stage(goldspan.remap)
