# Needs only Python 3.11+ with pip. Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := build/installed
UNTEMPLATED := sed -e '/{%/d' -e 's/{{.*}}/null/'
CITY := $(wildcard experiments/watching/templates/city*.js)

.PHONY: help study test compiled quick checked installed manual lint lint-scripts bench lab docs words transcripts

help:
	@echo "make study    Run the default study, and write its verdict under results/."
	@echo "make lab      Open the notebooks."
	@echo "make test     Run the tests. make quick skips the slow ones."
	@echo "make lint     Check the code's style, types and imports."
	@echo "make docs     Rewrite the generated parts of the manual."
	@echo "make bench    Measure speed."
	@echo "Each installs what it needs into .venv. Pass flags as in: make study ARGS=--quick"

study: .venv/has-core
	$(BIN)/caid study $(ARGS)

test: .venv/has-test
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

# Compiles the agents once, which each process of the tests would otherwise do at the same time.
compiled: .venv/has-test
	$(BIN)/python tests/compile_agents.py

# Leaves out the slow tests and the notebooks.
quick: .venv/has-test
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal -m 'not slow' tests $(ARGS)

checked: .venv/has-test
	NUMBA_BOUNDSCHECK=1 NUMBA_OPT=1 $(BIN)/pytest -m any_rules tests $(ARGS)

# pip builds the wheel and installs it apart, so that a file or a dependency left out of it shows.
installed:
	test -d $(INSTALLED) || $(PYTHON) -m venv $(INSTALLED)
	$(INSTALLED)/bin/pip install --quiet --disable-pip-version-check '.[rl]'

manual: installed compiled
	PYTHONPATH= $(INSTALLED)/bin/python tests/run_manual.py $(ARGS)

# Rewrites the stored games of the built-in agents. Read their diff before you commit it.
transcripts: .venv/has-test
	CAID_REWRITE_TRANSCRIPTS=1 $(BIN)/pytest tests/agents/test_transcripts.py

lint: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A page's scripts share their names, so each page's are checked as one file. It needs Node.js.
lint-scripts:
	mkdir -p build/scripts
	$(UNTEMPLATED) $(CITY) experiments/watching/templates/viewer.js > build/scripts/viewer.js
	$(UNTEMPLATED) $(CITY) experiments/studio/templates/*.js > build/scripts/studio.js
	npx --yes oxlint@1.14.0 --config .oxlintrc.json --deny-warnings --no-ignore build/scripts/*.js

bench: .venv/has-bench
	$(BIN)/caid bench $(ARGS)

lab: .venv/has-notebooks
	$(BIN)/jupyter lab notebooks

# Collects the messages, and adds any new ones to each language's file.
words: .venv/has-core
	PYTHONPATH=docs $(BIN)/pybabel -q extract -F pyproject.toml -k say -k later -k lazily -k plural:1,2 \
		-k InputError -k RunError -k AnotherExperiment -k unknown --no-location \
		--omit-header --sort-by-file -o .venv/messages.pot sim agents experiments
	for file in sim/locales/*.po; do $(BIN)/pybabel -q update -i .venv/messages.pot \
		-o $$file -l $$(basename $$file .po) -N --ignore-pot-creation-date --ignore-obsolete -w 100; done

# Rewrites the generated parts of docs/ from docstrings and declarations.
docs: .venv/has-core
	$(BIN)/python docs/update_tables.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a minute or two."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.$(if $(filter core,$*),,[$*])'
	@touch $@
