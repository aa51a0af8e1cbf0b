"""What several features need, and that touches the outside."""
