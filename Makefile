# Every target sets up what it needs, with Python 3.11 or later and nothing else.
PYTHON ?= python3
BIN := .venv/bin
CHECK_PYTHON := import sys; sys.version_info >= (3, 11) or sys.exit( \
	"ohhell-env needs Python 3.11 or later, and this is %d.%d. Name another, as in: make PYTHON=python3.12 $(MAKECMDGOALS)" \
	% sys.version_info[:2])
# The C library overwrites what is freed, so that reading it fails every time. The first is for Linux, the second for macOS.
OVERWRITE_FREED := GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=165 MallocScribble=1

.PHONY: help demo test test-quick test-platforms soak lint test-integrations test-install

help:
	@echo "make demo               train a player for two minutes, and measure it"
	@echo "make test               run the tests"
	@echo "make test-quick         run all but the slow tests"
	@echo "make test-platforms     run the core tests on Windows, under Wine, and on Arm, under qemu"
	@echo "make soak               check a billion random decisions, which takes a while"
	@echo "make lint               check style, types and imports"
	@echo "make test-integrations  run the examples on their RL libraries"
	@echo "make test-install       install the wheel and a git URL elsewhere, and use them"

demo: .venv/with-train
	@set -e; run=runs/demo-$$(date +%Y%m%d-%H%M%S)-$$$$; set -x; \
	$(BIN)/ohhell compile; \
	$(BIN)/ohhell train --minutes 2 --out $$run; \
	for opponent in random greedy heuristic; do $(BIN)/ohhell evaluate $$run --against $$opponent; done

test: .venv/with-dev
	$(OVERWRITE_FREED) $(BIN)/pytest -n 2

test-quick: .venv/with-dev
	$(BIN)/pytest -n 2 -m "not slow"

# Emulation is slow, so Arm gets only the tests whose results could depend on the processor. It cannot start processes.
test-platforms: .venv/with-dev
	tests/platforms/emulate.sh windows @tests/platforms/core.txt
	tests/platforms/emulate.sh arm tests/platforms tests/baselines/neural/test_layers.py \
		-k "not (own_shell or narrow_registers or in_threads)"

soak: .venv/with-dev
	$(OVERWRITE_FREED) $(BIN)/python benchmarks/soak.py --decisions 1000000000

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# RLlib pins an older Gymnasium, so the libraries get a venv of their own. verifiers pins more, and gets another.
test-integrations: .venv-integrations/with-integrations .venv-verifiers/with-verifiers
	.venv-integrations/bin/pytest tests/integrations

test-install: .venv/with-dev
	$(BIN)/pytest -n 2 tests/install

# VENV/with-EXTRA marks that the extra is installed there. A venv whose Python is too old, or gone, is made anew.
.venv/with-train .venv/with-dev .venv-integrations/with-integrations .venv-verifiers/with-verifiers: pyproject.toml constraints.txt
	@test -x $(@D)/bin/pip && $(@D)/bin/python -c '$(CHECK_PYTHON)' 2>/dev/null || { \
		$(PYTHON) -c '$(CHECK_PYTHON)' && \
		$(PYTHON) -m venv $$($(@D)/bin/python -c '$(CHECK_PYTHON)' 2>/dev/null || echo --clear) $(@D); }
	$(@D)/bin/python -m pip install -c constraints.txt -e ".[$(@F:with-%=%)]"
	touch $@
