"""Nested data, pickled or as JSON, whose layout a mapping describes."""

from twotruths.corpus.readers.nested.stories import read_json, read_pickle
from twotruths.corpus.readers.nested.unpickle import is_pickle

__all__ = ["is_pickle", "read_json", "read_pickle"]
