# Each target sets up what it needs in .venv. Only Python 3.15 or newer has to be installed.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
PYTEST := $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadgroup

DEVICE ?= auto
SPLIT ?= time

.PHONY: help install demo etl embed evaluate benchmark test test-unit lint

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /make \1: /p' Makefile

install: $(READY) ## Install learngraph and its development tools in .venv

demo: $(READY) ## Run the whole job on a synthetic sample
	@$(BIN)/learngraph demo

etl: $(READY) ## Load DATA="PATH ..." [PREFIX=text]; with no DATA, download and load OULAD
	$(if $(filter environment,$(origin PREFIX)),$(error PREFIX comes from your environment. Say what you mean: make etl PREFIX=text or PREFIX=))
	@$(BIN)/learngraph etl $(if $(PREFIX),--prefix '$(PREFIX)') $(DATA)

embed: $(READY) ## Train every model, or MODELS="NAME ..." [DEVICE=auto|cpu|cuda]
	@$(BIN)/learngraph embed --device $(DEVICE) $(MODELS)

evaluate: $(READY) ## Mark every method, or METHODS="NAME ...", and write evaluation.html [SPLIT=NAME] [CUT=DATE] [K=10]
	@$(BIN)/learngraph evaluate --device $(DEVICE) --split $(SPLIT) $(addprefix --cut ,$(CUT)) $(addprefix -k ,$(K)) $(addprefix --method ,$(METHODS))

benchmark: $(READY) ## Time graph_D against embed_M in about a minute, or at MILLIONS="0.1 1 10 20" of edges
	@$(BIN)/learngraph benchmark --device $(DEVICE) $(MILLIONS)

test: $(READY) ## Run the tests, against real Neo4j servers
	$(PYTEST)

test-unit: $(READY) ## Run the tests that need neither Java nor Chromium
	$(PYTEST) -m 'not (neo4j or browser or drill)'

lint: $(READY) ## Check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 15) else "learngraph needs Python 3.15 or newer: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt --editable '.[dev]'
	@touch $@
