"""`review`: tasks for people, their judgments, and the changes that follow."""
