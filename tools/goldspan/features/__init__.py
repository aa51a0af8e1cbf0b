"""One package for each thing that a user does. A feature uses another only through its `__init__`."""
