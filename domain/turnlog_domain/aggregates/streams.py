"""The name of an aggregate's log: `KIND/ID`, or for a match just its id, which has no slash."""


def stream_of(field: str, id: str) -> str:
    return id if field == "match" else f"{field}/{id}"


def address_of(stream: str) -> tuple[str, str]:
    """The envelope's field for a stream's kind, and the id that goes in it."""
    field, slash, id = stream.partition("/")
    return (field, id) if slash else ("match", stream)
