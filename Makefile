# `make demo` shows the tools at work; `make test` runs every check. Both install into .venv first.
PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: install demo test quick lint man bench

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml
	test -x $(VENV)/bin/pip || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(VENV)/bin/pip install --quiet --editable '.[dev]'
	touch $@

demo: $(VENV)/.installed
	@sh examples/demo.sh

lint: $(VENV)/.installed-dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

# Without stored bytecode, each of the tests' many processes would compile the sources anew.
test: lint
	$(VENV)/bin/python man/build.py --check
	env -u PYTHONDONTWRITEBYTECODE $(VENV)/bin/pytest -q -n auto

# The tests that need no corpora.
quick: $(VENV)/.installed-dev
	env -u PYTHONDONTWRITEBYTECODE $(VENV)/bin/pytest -q -n auto -m 'not corpus'

man: $(VENV)/.installed
	$(VENV)/bin/python man/build.py

bench: $(VENV)/.installed-dev
	$(VENV)/bin/python -m bench $(ROWS)
