"""The public Python names: thin wrappers over the code that the commands run."""
