"""The one kind of error that users are meant to see."""


class TwoTruthsError(Exception):
    """Bad input or a refused action. The message names the cause and the remedy.

    Commands print it without a traceback and exit non-zero.
    """
