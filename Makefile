VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
# For spaCy 3.8.4, a peer in the benchmarks, which has no build for a later one.
OLD_PYTHON ?= python3.12
CORES ?= all
BENCH ?= ../shared/bench
PAGES ?= ../shared/corpus/html
# Debian's libxalan2-java, if it is installed.
XALAN ?= $(if $(wildcard /usr/share/java/xalan2.jar),/usr/share/java/xalan2.jar:/usr/share/java/serializer.jar)
BIN := .venv/bin
IS_THE_VERSION = --version 2>/dev/null | grep --quiet --fixed-strings "Python $(VERSION)."

.PHONY: run test setup lint bench

run: setup
	$(BIN)/snakemake --cores $(CORES)

test: setup
	$(BIN)/pytest --numprocesses auto

setup: .venv/installed

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

# About an hour on two cores. docs/performance.md says what each script does.
bench: setup .venv/peers/installed
	$(BIN)/python benchmarks/end_to_end.py $(BENCH) 1000 10000
	$(BIN)/python benchmarks/web_archive.py $(BENCH) $(PAGES)
	$(BIN)/python benchmarks/entity_speed.py $(BENCH) --python .venv/old-spacy/bin/python
	PYTHONPATH=.venv/peers $(BIN)/python benchmarks/page_mapping.py $(PAGES)
	PYTHONPATH=.venv/peers $(BIN)/python benchmarks/validation.py $(BENCH)
	$(BIN)/python benchmarks/xml_records.py 50000 $(if $(XALAN),--xalan $(XALAN))
	$(BIN)/python benchmarks/xml_records.py 400000 --words 500 --rounds 1
	$(BIN)/python benchmarks/scale.py $(BENCH) 10000 100000
	$(BIN)/python benchmarks/scale.py $(BENCH) 100000 --files
	$(BIN)/python benchmarks/awkward.py
	$(BIN)/python benchmarks/wide.py

.venv/peers/installed: | setup
	$(BIN)/pip install --quiet --no-deps --upgrade --target .venv/peers pyshifty==0.5.1 worph==0.1.11
	$(OLD_PYTHON) -m venv .venv/old-spacy
	.venv/old-spacy/bin/pip install --quiet spacy==3.8.4 click
	touch $@

.venv/installed: .python-version envs/requirements.txt pyproject.toml
	@$(PYTHON) $(IS_THE_VERSION) || { echo "docmill needs Python $(VERSION), and $(PYTHON) is not that. Try: make PYTHON=path/to/python$(VERSION)" >&2; exit 1; }
	@test -x $(BIN)/pip && $(BIN)/python $(IS_THE_VERSION) || $(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --no-deps --requirement envs/requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q docmill
	touch $@
