# Uses the uv on PATH, or fetches one into .tools/.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
# `make run EXTRA=postgres`
EXTRAS := $(if $(EXTRA),--extra $(EXTRA))
# With PostgreSQL's driver, since a host that installs from requirements.txt cannot ask for an extra.
EXPORT := $(UV) export --frozen --no-dev --extra postgres --no-emit-project --no-hashes --no-annotate --no-header
REQUIREMENTS := { echo '\# Generated from uv.lock by `make requirements`.'; $(EXPORT); }

# These start the bot as a real process, or play through days of actions.
SLOW_TESTS := tests/process tests/cli/host tests/cli/test_demo.py tests/simulation tests/days tests/upgrade

.PHONY: demo run doctor test test-slow test-browser test-postgres test-download lint requirements messages soak bench

demo: $(UV)
	$(UV) run --frozen --extra demo blackjack-dealer demo

run: $(UV)
	$(UV) run --frozen --no-dev $(EXTRAS) blackjack-dealer run

doctor: $(UV)
	$(UV) run --frozen --no-dev $(EXTRAS) blackjack-dealer doctor

test: $(UV)
	$(UV) run --frozen pytest -n auto --dist worksteal -m "not browser and not postgres" $(addprefix --ignore=,$(SLOW_TESTS))

test-slow: $(UV)
	$(UV) run --frozen pytest -n auto --dist worksteal -m "not postgres" $(SLOW_TESTS)

test-browser: $(UV)
	$(UV) run --frozen pytest -m browser tests/browser

# The folders that are left out send no SQL that the others do not.
test-postgres: $(UV)
	$(UV) run --frozen pytest -n auto --dist worksteal --postgres -m "postgres or either_database" \
		$(addprefix --ignore=tests/,coach dealer text ui)

test-download: $(UV)
	$(UV) run --frozen python -m tests.hosting.download --uv $(UV)

requirements: $(UV)
	$(REQUIREMENTS) > requirements.txt

lint: $(UV)
	$(REQUIREMENTS) | diff requirements.txt -
	$(UV) run --frozen ruff check .
	$(UV) run --frozen ruff format --check .
	$(UV) run --frozen mypy
	$(UV) run --frozen lint-imports

messages: $(UV)
	$(UV) run --frozen python -m tests.catalogue

soak: $(UV)
	$(UV) run --frozen python -m tests.simulation --actions 300000
	$(UV) run --frozen python -m tests.soak.kills --kills 500
	$(UV) run --frozen python -m tests.simulation --actions 50000 --postgres
	$(UV) run --frozen python -m tests.soak.failover --kills 200

bench: $(UV)
	$(UV) run --frozen python -m tests.bench

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
