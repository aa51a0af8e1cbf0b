"""`run`, `score`, `compare`, `calibrate` and `report`. Each imports its workflow only when it runs."""
