"""Reading a document's bytes."""
