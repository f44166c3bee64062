# Any Python from 3.11 to 3.13. To choose one: make test PYTHON=python3.12
SUITS := import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11 python; do \
	$$python -c '$(SUITS)' 2>/dev/null && { echo $$python; break; }; done)

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTEST := CANEN_TEST_DUCKDB_1=.venv/duckdb-1 $(BIN)/pytest --numprocesses auto --dist worksteal
# The oldest DuckDB 1.x that has a wheel for this Python. The tests open our files with it.
DUCKDB_1 := 'duckdb==1.0.0; python_version < "3.13"' 'duckdb==1.1.3; python_version >= "3.13"'

.PHONY: demo test test-slow lint check-install

demo: .venv/installed
	$(BIN)/canen demo
	@echo "To have the canen command: . $(BIN)/activate"

test: .venv/tools-installed
	$(PYTEST) -m 'not slow'

test-slow: .venv/tools-installed
	$(PYTEST) -m slow

lint: .venv/tools-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint schema.sql sql

check-install: .venv/tools-installed
	bash scripts/check_install.sh $(BIN)/python

.venv/installed: pyproject.toml requirements.txt
	@test -n "$(PYTHON)" || { echo "canen-db needs Python 3.11, 3.12 or 3.13." >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(INSTALL) --constraint requirements.txt --editable .
	@touch $@

.venv/tools-installed: .venv/installed
	$(INSTALL) --requirement requirements.txt
	$(INSTALL) --upgrade --no-deps --target .venv/duckdb-1 $(DUCKDB_1)
	@touch $@
