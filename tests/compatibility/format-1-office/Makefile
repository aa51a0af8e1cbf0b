PYTHON ?= python3

.PHONY: repro check

repro: .venv/installed
	.venv/bin/goldspan repro

check: .venv/installed
	.venv/bin/goldspan check

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet .
	touch $@
