"""The queue as an Excel sheet, for people who use no labelling server."""
