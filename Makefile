PYTHON ?= python3
PYTEST_FLAGS ?= -n 2 --dist loadscope
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/.installed
	$(BIN)/evenhand audit examples -o demo

# The parser is fetched first so that the test processes do not each fetch it.
test: .venv/.installed-dev
	$(BIN)/python -c "from evenhand.assets import locate_parser; locate_parser()"
	OMP_NUM_THREADS=1 POLARS_MAX_THREADS=1 $(BIN)/pytest $(PYTEST_FLAGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Evenhand needs Python 3.11 or later: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@ .venv/.installed
