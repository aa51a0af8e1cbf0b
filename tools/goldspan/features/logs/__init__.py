"""`logs` and `badcase`: items from what users really asked."""
