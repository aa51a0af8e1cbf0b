"""Loading, pinning, resolving and changing items."""
