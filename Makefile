PYTHON ?= python3
BIN := .venv/bin

.PHONY: serve lab test lint bench

serve: .venv/installed
	$(BIN)/panel serve dashboards/app.py --address 127.0.0.1 --warm --show

lab: .venv/installed-notebooks
	$(BIN)/jupyter lab notebooks --allow-root

test: .venv/installed-test
	$(BIN)/pytest -n 2 -ra

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench
	$(BIN)/python benchmarks/growth.py
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/large.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -c constraints.txt -e .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -c constraints.txt -e ".[$*]"
	touch $@
