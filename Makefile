PYTHON ?= python3
BIN := .venv/bin

.PHONY: repro test test-fast test-lowest lint docs bench argilla argilla-stop

repro: .venv/installed
	$(BIN)/goldspan repro

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

test-fast: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 -m "not slow"

test-lowest:
	$(PYTHON) -m venv .venv/lowest
	$(PYTHON) scripts/lowest_versions.py > .venv/lowest/bounds.txt
	.venv/lowest/bin/python -m pip install --quiet --constraint .venv/lowest/bounds.txt --editable ".[dev]"
	.venv/lowest/bin/pytest --numprocesses 2 -m "not slow"
	.venv/lowest/bin/pytest tests/features/pipeline/test_dvc.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python scripts/references.py
	$(BIN)/python scripts/readme_figures.py

DATA ?= $(GOLDSPAN_TEST_DATA)
SIZE ?= 1
# Only a full run on the public data replaces the figures in docs/benchmarks/speed.md.
WRITE = $(and $(DATA),$(filter 1,$(SIZE)),--write)

bench: .venv/installed-bench
	$(BIN)/python benchmarks/speed.py $(if $(DATA),"$(DATA)") --size $(SIZE) $(WRITE)
	$(BIN)/python benchmarks/pathological.py --size $(SIZE) $(WRITE)
	$(if $(DATA),$(BIN)/python benchmarks/search.py "$(DATA)")
	$(BIN)/python scripts/readme_figures.py

# The first release kept a clone's labels in .argilla/.
ARGILLA := --backend argilla $(if $(GOLDSPAN_ARGILLA_HOME),,$(if $(wildcard .argilla/data),--home .argilla))

argilla: .venv/installed
	$(BIN)/goldspan review server start $(ARGILLA)

argilla-stop: .venv/installed
	$(BIN)/goldspan review server stop $(ARGILLA)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
