"""Leads that an embedding model finds."""
def with_embedding_bars(project, items, rows, progress): return rows
def with_embedding_leads(project, judged, b, progress): return judged
