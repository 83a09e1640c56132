PYTHON ?= $(shell command -v python3.11 || command -v python3)
VENV ?= .venv
EXTRAS ?=
MODELS ?= clauses judge bearing
export UV_COMPILE_BYTECODE ?= 1
BIN := $(VENV)/bin

comma := ,
INSTALLED := $(VENV)/.installed$(if $(EXTRAS),-$(EXTRAS))

.PHONY: install demo down test lint lint-js constraints record-release models generated

install: $(INSTALLED)

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Turnkeep needs Python 3.11 or newer.")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt \
		--editable '.[dev$(if $(EXTRAS),$(comma)$(EXTRAS))]'
	@touch $@

demo: install
	$(BIN)/turnkeep demo

down: install
	$(BIN)/turnkeep down

test: install
	$(BIN)/pytest --numprocesses=2 --dist=loadgroup $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The console and the TypeScript client. It needs Node.
lint-js:
	npm install --silent --no-audit
	npm run --silent lint

# Trains the shipped models again from training/corpus, and measures them. MODELS=clauses trains only that one.
models:
	$(MAKE) install EXTRAS=training
	set -e; for model in $(MODELS); do \
		$(BIN)/python -m training.train_$$model; $(BIN)/python -m training.evaluate_$$model; \
	done

# Writes the settings page, the turn's JSON Schema and the TypeScript types from the code. It needs Node.
generated: install
	$(BIN)/python -m tests.support.generated

# Pins what is installed now. Run it after upgrading, once the tests pass.
constraints:
	$(BIN)/uv pip freeze --quiet --python $(BIN)/python --exclude-editable --exclude pip > constraints.txt

# Keeps what this version offers and stores, for the tests to hold every later version against.
record-release: install
	$(if $(NAME),,$(error Give the release a name: make record-release NAME=0.2.0))
	$(BIN)/python -m tests.promises.record $(NAME)
