PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

# Many tests start a process, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test pytest lint pins screenshots fidelity bench

demo: $(READY)
	$(BIN)/stateview demo

test: lint pytest

pytest: $(READY)
	$(BIN)/pytest -q -n auto --dist loadgroup

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pins: $(READY)
	$(BIN)/python -m tests.acceptance.pinning

screenshots: $(READY)
	$(BIN)/python -m tests.tui.screenshots

fidelity: $(READY)
	$(BIN)/python -m tests.benchmarks.fidelity

bench: $(READY)
	$(BIN)/python -m tests.benchmarks

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --disable-pip-version-check --editable '.[dev]'
	touch $@
