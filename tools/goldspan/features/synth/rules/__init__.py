"""Prompts for new questions, and the rules that verify them. No I/O."""
