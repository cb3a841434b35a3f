PYTHON ?= python3
PYTEST_FLAGS ?= -n 2 --dist loadscope
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check

# Without bytecode, every process that the tests start would compile spaCy and torch again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo app test lint install-dev

demo: .venv/.installed
	$(BIN)/evenhand audit examples -o demo

app: .venv/.installed
	$(BIN)/evenhand app

test: install-dev
	OMP_NUM_THREADS=1 POLARS_MAX_THREADS=1 $(BIN)/pytest $(PYTEST_FLAGS)

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install-dev: .venv/.installed-dev

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Evenhand needs Python 3.11 or later: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(PIP) --editable .
	touch $@

# pip installs torch, since it honours a machine's own choice of a CPU build. uv is quicker for the rest.
# The parser is fetched here so that the test processes do not each fetch it.
.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(PIP) --no-compile uv torch==2.13.0
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable ".[dev,bert,cluster]"
	$(BIN)/python -c "from evenhand.english.assets import locate_parser; locate_parser()"
	touch $@ .venv/.installed
