# Every target sets up what it needs, with Python 3.11 or later and nothing else.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: help demo test lint test-integrations test-install

help:
	@echo "make demo               train a player for two minutes, and measure it"
	@echo "make test               run the tests"
	@echo "make lint               check style, types and imports"
	@echo "make test-integrations  run the examples on their RL libraries"
	@echo "make test-install       install the wheel and a git URL elsewhere, and use them"

demo: .venv/with-train
	@set -e; run=runs/demo-$$(date +%Y%m%d-%H%M%S)-$$$$; set -x; \
	$(BIN)/ohhell train --minutes 2 --out $$run; \
	for opponent in random greedy heuristic; do $(BIN)/ohhell evaluate $$run --against $$opponent; done

test: .venv/with-dev
	$(BIN)/pytest -n 2

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# RLlib pins an older Gymnasium, so the libraries get a venv of their own.
test-integrations: .venv-integrations/with-integrations
	.venv-integrations/bin/pytest tests/integrations

test-install: .venv/with-dev
	$(BIN)/pytest -n 2 tests/install

# VENV/with-EXTRA marks that the extra is installed there.
.venv/with-train .venv/with-dev .venv-integrations/with-integrations: pyproject.toml constraints.txt
	test -x $(@D)/bin/pip || $(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet -c constraints.txt -e ".[$(@F:with-%=%)]"
	touch $@
