"""Failures that are the user's to mend, and so are reported without a traceback."""


class TurnlogError(Exception):
    """Its message names the cause. The command line exits with status 2."""

    public: str | None = None
    """What a sender may be told in its place, if the message names an address or a path."""


class UnsupportedError(TurnlogError):
    """This installation lacks the game, the rules version or the format."""


def for_senders(error: TurnlogError) -> str:
    return error.public or str(error)
