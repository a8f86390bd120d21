"""A game that a lab ran in oTree, read from oTree's own exports."""

from twotruths.corpus.readers.otree.game import read
from twotruths.corpus.readers.otree.players import is_header
from twotruths.corpus.readers.otree.settings import ask_for_mapping

__all__ = ["ask_for_mapping", "is_header", "read"]
