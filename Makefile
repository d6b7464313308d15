PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench docs

demo: .venv/installed-product
	$(BIN)/kotokura demo

test: .venv/installed-test
	$(BIN)/pytest -q -n auto

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks.run $(GROUPS)

docs: .venv/installed-product
	$(BIN)/python docs/generate.py

# mypy finds `kotokura.*` through a folder of links, since the folders install under that name.
lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/typed/kotokura
	for folder in cli etl sql warehouse; do ln -sfn ../../../$$folder build/typed/kotokura/$$folder; done
	MYPYPATH=build/typed $(BIN)/mypy -p kotokura
	$(BIN)/sqlfluff lint --processes 0 sql
	PYTHONPATH=build/typed $(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed-product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
