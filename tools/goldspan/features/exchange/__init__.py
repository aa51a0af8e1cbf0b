"""`import` and `export`: other tools' formats, and spreadsheets."""
