"""The files of a testset repository: settings, corpus, git, DVC and the journal."""
