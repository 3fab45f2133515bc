# Each target does its own set-up. `make run ARGS="full --port 8000"` passes arguments on.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PYTEST = $(BIN)/python -m pytest

.PHONY: run test lint test-packaging test-image clean

run: $(VENV)/.has-core
	@$(BIN)/mockagent serve $(ARGS)

test: $(VENV)/.has-test
	$(PYTEST) -n auto --maxprocesses 4 $(ARGS)

lint: $(VENV)/.has-test $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict mockagent
	$(BIN)/lint-imports

# Needs git and a package index.
test-packaging: $(VENV)/.has-test
	$(PYTEST) tests/suites/test_packaging.py

# Needs a Docker engine or, as root, buildah and debootstrap.
test-image: $(VENV)/.has-test
	$(PYTEST) tests/suites/test_image.py

clean:
	rm -rf $(VENV) .cache dist

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10) and "Python 3.10 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.$(if $(filter core,$*),,[$*])'
	@touch $@
