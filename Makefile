# Everything is installed into .venv, at the versions in requirements.lock.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench docs lock

demo: .venv/runs
	$(BIN)/famhouse demo

test: .venv/installed
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites benchmarks/results.tsv and the rows of docs/benchmarks.md. For a part of it: make bench ONLY="spine go:yeast"
bench: .venv/installed
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m benchmarks --write $(ONLY)

# Rewrites docs/commands.md and docs/tables.md from the code.
docs: .venv/installed
	$(BIN)/python docs/generate.py

lock: .venv/installed
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file requirements.lock

INSTALL = $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraints requirements.lock

# What users need.
.venv/runs: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	$(INSTALL) --editable ".[dashboard]"
	touch $@

# And what developers need.
.venv/installed: .venv/runs
	$(INSTALL) --editable ".[dev]"
	touch $@
