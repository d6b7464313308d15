PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test test-models rates lint bench docs

demo: .venv/installed-product
	$(BIN)/kotokura demo

test: .venv/installed-test
	$(BIN)/pytest -q -n auto

test-models: .venv/installed-test .venv/installed-sentence
	$(BIN)/pytest -q tests/models

rates: .venv/installed-test
	$(BIN)/python -m tests.simulations.run $(TESTS)

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks.run $(GROUPS)

docs: .venv/installed-product
	$(BIN)/python docs/generate.py

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint --processes 0 sql
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed-product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
