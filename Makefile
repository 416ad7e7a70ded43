PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-all lint reference

run: .venv/.core
	$(BIN)/reinflect submit --sample

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal -m "not heavy"

# Also needs Chromium, LibreOffice and pdflatex on the PATH. Exit 5 means that no test was selected.
test-all: .venv/.test-all
	$(BIN)/pytest -m heavy || [ $$? = 5 ]

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/.core
	$(BIN)/python -m reinflect.cli.reference > docs/commands.md
	$(BIN)/python docs/api_reference.py > docs/api.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.dev .venv/.test-all: .venv/.%: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev,$*]"
	touch $@ .venv/.core
