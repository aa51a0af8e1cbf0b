"""The files of a testset repository, git and DVC."""
