"""`lock`, `verify` and `releases`."""
