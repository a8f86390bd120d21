"""Set stories aside by rule or by decision, reversibly, and flag what a person should read."""

from twotruths.corpus.cleaning.decisions import Decisions, read_decisions
from twotruths.corpus.cleaning.files import clean_corpus, require_decisions_applied, write_cleaned
from twotruths.corpus.cleaning.flow import cleaning_flow, describe_cleaning, flag_counts
from twotruths.corpus.cleaning.rules import clean

__all__ = [
    "Decisions",
    "clean",
    "clean_corpus",
    "cleaning_flow",
    "describe_cleaning",
    "flag_counts",
    "read_decisions",
    "require_decisions_applied",
    "write_cleaned",
]
