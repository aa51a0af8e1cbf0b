PYTHON ?= python3
# Inside another Python project, this file pins goldspan in place of pyproject.toml.
PIN := $(wildcard goldspan-requirements.txt)

.PHONY: repro check

repro: .venv/installed
	.venv/bin/goldspan repro

check: .venv/installed
	.venv/bin/goldspan check

.venv/installed: pyproject.toml $(PIN)
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet $(if $(PIN),--requirement $(PIN),.)
	touch $@
