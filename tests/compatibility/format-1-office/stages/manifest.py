"""Reads corpus/ and writes the document and chunk manifests."""

import goldspan

if __name__ == "__main__":
    goldspan.run_stage(goldspan.build_manifest)
