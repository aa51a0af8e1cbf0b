"""`synth` and `vary`: items that an LLM drafts and rules verify."""
