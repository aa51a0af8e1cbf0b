"""HTML pages that load nothing, and the parts that they share."""
