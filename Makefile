PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile
export FASTMCP_CHECK_FOR_UPDATES := off
export PIP_DISABLE_PIP_VERSION_CHECK := 1

.PHONY: demo test quick lint integration bench

# .venv/.dev is installed uncompiled, so without a cache each process would compile its imports.
quick integration bench: export PYTHONPYCACHEPREFIX := $(CURDIR)/.venv/pycache
quick integration bench: export PYTHONDONTWRITEBYTECODE :=

demo: .venv/.run
	$(BIN)/envgen generate clinic --tasks 200

test: .venv/.dev
	$(MAKE) --no-print-directory -j2 lint quick

quick: .venv/.dev
	$(PYTEST) -m "not slow"

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

integration: .venv/.dev
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[ray]"
	$(PYTEST) -m slow
	$(PYTEST) tests/integration

bench: .venv/.dev
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q --no-compile -c constraints.txt -e ".[dev]"
	touch $@ .venv/.run
