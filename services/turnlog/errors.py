"""Failures that are the user's to mend, and so are reported without a traceback."""


class TurnlogError(Exception):
    """Its message names the cause. The command line exits with status 2."""


class UnsupportedError(TurnlogError):
    """This installation lacks the game, the rules version or the format."""
