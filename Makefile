# Each target does its own set-up. `make run ARGS="full --port 8000"` passes arguments on.
PYTHON ?= python3
OLDEST_PYTHON ?= 3.10
NEWEST_PYTHON ?= 3.15
VENV ?= .venv
BIN = $(VENV)/bin
NODE_MODULES = tests/suites/js/node_modules/.ready
OLD_SDK = .cache/a2a-sdk-0.3
PYTEST = $(BIN)/python -m pytest
# Many tests wait for a socket or a process, so even two cores keep four workers busy.
SIDE_BY_SIDE = -n 4 --dist worksteal $(addprefix -p ,$(PLUGINS))
# Of a plugin that pytest finds by itself, each worker would compile the whole package anew, and mockagent is one.
PLUGINS = mockagent.testing.plugin xdist.plugin pytest_asyncio.plugin pytest_timeout _hypothesis_pytestplugin
test test-sweeps test-versions fuzz: export PYTEST_DISABLE_PLUGIN_AUTOLOAD = 1
# With this set, each process that a test starts would compile the package and pytest's plugins again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-sweeps test-languages lint docs test-packaging test-interop test-browser test-firefox test-neighbours test-openapi test-image check-official test-versions bench fuzz clean

run: $(VENV)/.has-core
	@$(BIN)/mockagent serve $(ARGS)

test: $(VENV)/.has-test
	$(PYTEST) $(SIDE_BY_SIDE) -m "not sweep" $(ARGS)

# The tests that grade much of the catalogue.
test-sweeps: $(VENV)/.has-test
	$(PYTEST) $(SIDE_BY_SIDE) -m sweep --timeout 600 $(ARGS)

lint: $(VENV)/.has-test $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict mockagent
	$(BIN)/lint-imports

docs: $(VENV)/.has-test
	$(BIN)/python -m tests.generated_docs

# Needs git and a package index.
test-packaging: $(VENV)/.has-test
	$(PYTEST) tests/suites/test_packaging.py

# Needs Node.js 20 or later, with npm.
test-interop: $(VENV)/.has-test $(VENV)/.has-suites $(NODE_MODULES) $(OLD_SDK)/.ready
	OLD_SDK_PYTHON=$(OLD_SDK)/bin/python $(PYTEST) tests/suites/test_interop.py tests/suites/test_old_agent.py tests/suites/test_round_trip.py tests/suites/test_javascript.py

# Needs Node.js, Go, a JDK with Maven, and Rust.
test-languages: $(VENV)/.has-test $(VENV)/.has-suites $(NODE_MODULES)
	$(PYTEST) tests/suites/test_languages.py $(ARGS)

# Needs Chromium on PATH, or in CHROMIUM.
test-browser: $(VENV)/.has-test $(VENV)/.has-suites
	$(PYTEST) tests/suites/test_dashboard.py tests/suites/test_browser_files.py

# Playwright 1.66 sends a command that Firefox 153 lacks, so this has an older one of its own.
test-firefox: $(VENV)/.has-test $(VENV)/.has-suites
	$(BIN)/uv pip install --quiet --python $(BIN)/python --target .cache/playwright playwright==1.57.0
	FIREFOX=$$(command -v firefox-esr) PYTHONPATH=.cache/playwright $(PYTEST) tests/suites/test_dashboard.py $(ARGS)

test-neighbours: $(VENV)/.has-test $(VENV)/.has-suites
	$(PYTEST) tests/suites/test_neighbours.py

test-openapi: $(VENV)/.has-test $(VENV)/.has-suites
	$(PYTEST) tests/suites/test_openapi.py

# Grades ten real clients, each in an environment of its own. `ARGS=a2a-go` runs one. Needs what test-languages does.
check-official: $(VENV)/.has-test $(VENV)/.has-suites
	$(BIN)/python -m tests.clients.run $(ARGS)

# Needs a Docker engine or, as root, buildah and debootstrap.
test-image: $(VENV)/.has-test
	$(PYTEST) tests/suites/test_image.py

# The oldest Python with the lowest declared dependencies, then the newest Python with the newest.
test-versions: $(VENV)/.has-suites
	$(BIN)/uv venv --quiet --clear --python $(OLDEST_PYTHON) .cache/oldest
	$(BIN)/uv pip install --quiet --compile-bytecode --python .cache/oldest --resolution lowest-direct --editable '.[test,grpc,signing,tls]'
	.cache/oldest/bin/python -m pytest $(SIDE_BY_SIDE) -m "not sweep"
	$(BIN)/uv venv --quiet --clear --python $(NEWEST_PYTHON) .cache/newest
	$(BIN)/uv pip install --quiet --compile-bytecode --python .cache/newest --editable '.[test,grpc,signing,tls]'
	.cache/newest/bin/python -m pytest $(SIDE_BY_SIDE) -m "not sweep"

# Needs wrk, Node.js and an otherwise idle machine. `make bench ARGS=throughput` runs one measure.
bench: $(VENV)/.has-test $(VENV)/.has-suites $(VENV)/.has-bench tests/bench/node_modules/.ready
	$(BIN)/python -m tests.bench.run $(ARGS)

# The property tests, with a fresh seed and 10,000 examples each.
fuzz: $(VENV)/.has-test
	$(PYTEST) $(SIDE_BY_SIDE) --timeout 1800 --hypothesis-profile fuzz -m hypothesis --ignore tests/agent/test_concurrency.py

clean:
	rm -rf $(VENV) .cache dist tests/suites/js/node_modules tests/bench/node_modules

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10) and "Python 3.10 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.$(if $(filter core,$*),,[$*])'
	@touch $@

%/node_modules/.ready: %/package.json
	cd $* && npm install --no-package-lock --no-audit --no-fund --silent
	@touch $@

# It cannot share an environment with a2a-sdk 1.x.
$(OLD_SDK)/.ready: Makefile
	$(PYTHON) -m venv $(OLD_SDK)
	$(OLD_SDK)/bin/python -m pip install --quiet 'a2a-sdk[signing,http-server]==0.3.26' uvicorn
	@touch $@
