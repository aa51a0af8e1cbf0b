"""`run`, `score`, `compare`, `calibrate` and `report`."""
