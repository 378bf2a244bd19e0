# Uses the uv on PATH, or fetches one into .tools/.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)

.PHONY: demo run doctor test lint messages soak bench

demo: $(UV)
	$(UV) run --frozen --extra demo blackjack-dealer demo

run: $(UV)
	$(UV) run --frozen --no-dev blackjack-dealer run

doctor: $(UV)
	$(UV) run --frozen --no-dev blackjack-dealer doctor

test: $(UV)
	$(UV) run --frozen pytest -n auto

lint: $(UV)
	$(UV) run --frozen ruff check .
	$(UV) run --frozen ruff format --check .
	$(UV) run --frozen mypy
	$(UV) run --frozen lint-imports

messages: $(UV)
	$(UV) run --frozen python -m tests.catalogue

soak: $(UV)
	$(UV) run --frozen python -m tests.simulation --actions 1000000
	$(UV) run --frozen python -m tests.soak.kills --kills 500

bench: $(UV)
	$(UV) run --frozen python -m tests.bench

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
