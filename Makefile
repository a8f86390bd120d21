PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/run.stamp
	$(BIN)/twotruths demo

test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist loadfile

lint: .venv/test.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@# Only the report's part-of-speech table needs this, and it says so if the download failed.
	-@$(BIN)/python -c 'import nltk, socket; socket.setdefaulttimeout(5); \
	  nltk.download("averaged_perceptron_tagger_eng", ".venv/nltk_data", quiet=True)' 2>/dev/null
	touch $@

.venv/test.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bert,postgres,dask,test]'
	touch $@
