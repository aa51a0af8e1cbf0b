"""The back end for Label Studio, in its open-source edition."""
