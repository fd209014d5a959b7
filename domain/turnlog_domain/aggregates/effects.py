"""What a decision can ask of the world. The host does it as it stores the commit."""

from turnlog_domain.kernel import Content, Data


class Effect(Data, frozen=True):
    pass


class KeepNote(Effect, frozen=True):
    """Replace the aggregate's note: what is kept beside its log, because it can change or go."""

    note: bytes


class Erase(Effect, frozen=True):
    """Get earlier notes out of the server's own files too."""


class Amend(Effect, frozen=True):
    """Tell subscribers and projections of a change that made no commit, such as a void."""

    what: str


class KeepPack(Effect, frozen=True):
    content: Content


class Announce(Effect, frozen=True):
    """Add an entry to the public feed."""

    entry: bytes


class PublishResult(Effect, frozen=True):
    """Add the aggregate's one entry to the results stream."""

    result: bytes


class StartTask(Effect, frozen=True):
    """Have a process manager take up a task for this aggregate."""

    queue: str
    task: str


class ListSeeks(Effect, frozen=True):
    """Replace the aggregate's entries among the seeks that wait to be paired."""

    old: frozenset[bytes]
    new: frozenset[bytes]


class Restrict(Effect, frozen=True):
    """Tell the gateways which of a player's tokens to refuse. Each time is 0 if there is none."""

    banned_until: int
    revoked_at: int


class AwaitBot(Effect, frozen=True):
    """Say whether a bot has something to answer."""

    awaited: bool
