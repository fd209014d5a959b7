PYTHON ?= python3
SEED ?= 1
RUNS ?= 1
BIN := .venv/bin
# Many tests wait on leases and clocks, so more processes than cores pay off.
PYTEST := $(BIN)/pytest -n 4 --dist worksteal
# The tests start hundreds of processes, which should not each compile the source again.
unexport PYTHONDONTWRITEBYTECODE
VIEW_TYPES := "$(CURDIR)/$(BIN)/python" -m turnlog.fronts.view_types
SERVICE_TESTS := tests/services/host tests/services/roles/worker tests/services/roles/projector tests/services/client \
	tests/services/history tests/services/cli/test_repartition.py \
	$(addprefix tests/services/roles/test_,effects.py bots.py players.py studio.py)

.PHONY: demo serve test test-all lint view-types docs fault-sim faults bench

demo: .venv/.run
	$(BIN)/turnlog demo

serve: .venv/.run
	$(BIN)/turnlog serve

test: .venv/.test
	$(PYTEST) -n 6 -m "not full"

# Needs Node, three browsers, PostgreSQL, and validators for deploy/. CONTRIBUTING.md lists them.
test-all: .venv/.dev node_modules test
	$(PYTEST) -m full
	$(PYTEST) -m "not full" --topology valkey --archive postgresql $(SERVICE_TESTS)
	$(PYTEST) -m "not full" --topology sentinel $(SERVICE_TESTS)
	$(PYTEST) -m "not full" --topology cluster $(SERVICE_TESTS)

lint: .venv/.dev node_modules view-types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# The types that tsc checks the browser tables and the Node example against. They are not committed.
view-types: .venv/.dev
	for game in $(patsubst services/turnlog/fronts/%/table,%,$(wildcard services/turnlog/fronts/*/table)); do \
		$(VIEW_TYPES) $$game > services/turnlog/fronts/$$game/table/view.d.ts || exit 1; done
	cd examples/liars && $(VIEW_TYPES) turnlog_liars:Liars > turnlog_liars/table/view.d.ts
	$(BIN)/turnlog schema --typescript > examples/turnlog.d.ts

docs: .venv/.test
	$(BIN)/python -m tests.docs.settings_page
	$(BIN)/python -m tests.docs.reference_page

fault-sim: .venv/.test
	@$(BIN)/python -u -m tests.simulation.run --seed $(SEED) --runs $(RUNS)

faults: .venv/.test
	$(BIN)/python -m tests.faults.harness

bench: .venv/.dev
	$(BIN)/python -m benchmarks.compare

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.test .venv/.dev: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@

node_modules: package.json
	npm install --silent
	touch $@
