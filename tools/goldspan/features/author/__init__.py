"""`find`, `add`, `show`, `fmt`, `split` and the merge driver: writing and arranging items."""
