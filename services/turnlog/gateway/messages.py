"""What browsers send to the gateway, and what is its own in the answers."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from turnlog.client import Error, Reply
from turnlog.protocol.messages import Count
from turnlog_domain.kernel import Data, Text
from turnlog_domain.kernel.contract.data import Name
from turnlog_domain.kernel.match.commands import Clock, Label

Token = Annotated[str, Meta(max_length=8192)]


class NewMatch(Data, frozen=True):
    game: Text
    seats: tuple[dict[str, Any], ...]
    """Each names a `bot`, or is for a person, who gets an invitation."""
    options: dict[str, Any] | None = None
    clock: Clock | None = None
    seed: Label | None = None
    pack: Name | None = None
    title: Text | None = None
    private: bool = False
    rated: bool = True


class Created(Struct):
    match: str
    commitment: str
    invitations: list[str | None]
    """By seat; a bot's has none."""
    host_token: str
    """Cancels the match while it is open."""


class Joining(Data, frozen=True):
    invitation: Token | None = None
    """Without one, `player_token` gets the seat that is kept for its player or held by them."""
    entropy: Label = ""
    brings: dict[str, Any] = field(default_factory=dict)
    player_token: Token | None = None
    attempt: Annotated[str, Meta(min_length=16, max_length=128)] | None = None
    """A secret of the caller's. Sent again with it, a join whose answer was lost succeeds again."""


class Seated(Struct):
    seat: int
    token: str
    commitment: str
    head: str | None
    resumed: bool
    """Whether the player already had the seat, so that this `entropy` was not used."""


class Move(Data, frozen=True):
    command: dict[str, Any]
    id: Name | None = None
    expect: Count | None = None
    observe: bool = False


class SocketMove(Move, frozen=True, tag="move"):
    pass


class Follow(Data, frozen=True, tag="follow"):
    """A socket's first message. With no token it is a spectator's."""

    match: Name
    token: Token | None = None
    since: Count = 0
    views: bool = True
    """Without views, updates carry only public events."""
    words: bool = True
    """Whether views come with `names` and `told`."""
    labels: bool = True
    """Whether words include `labels`. If not, the socket can ask for some with `label`."""
    presence: bool = False
    """Whether the socket is also told which seats are connected."""


class Present(Struct, tag="presence"):
    match: str
    connected: list[bool]
    """By seat. It means nothing for a bot's."""


class AskLabels(Data, frozen=True, tag="label"):
    """Asks for the labels of some of the legal moves in the update that has this version."""

    version: Count
    choices: tuple[Count, ...]
    """Places in `legal`."""
    previews: bool = False
    """Whether to say also what each would do."""


class Labels(Struct, tag="labels", omit_defaults=True):
    version: int
    choices: Sequence[int]
    labels: list[str] | None
    """Null if a later update has been sent, or if there are no such choices."""
    previews: list[dict[str, str]] | None = None


class Foresee(Data, frozen=True, tag="foresee"):
    """Asks what could follow one of the legal moves in the update that has this version."""

    version: Count
    choice: Count
    """A place in `legal`."""


class Sequel(Struct, tag="sequel"):
    version: int
    choice: int
    commands: Sequence[Any] | None
    """Null if a later update has been sent, or if there is no such choice."""


class FollowMe(Data, frozen=True, tag="follow_me"):
    """In place of `follow`: the socket then has an update for each change to the token's player."""

    token: Token


class FollowTournament(Data, frozen=True, tag="follow_tournament"):
    """In place of `follow`: the socket then has the tournament's view, and again as it changes."""

    tournament: Name
    token: Token | None = None
    """A player's. It is needed only where sign-in is required."""


class Ping(Data, frozen=True, tag="ping"):
    """Asks for a `pong`, since a page cannot see the WebSocket protocol's own pings."""


class Pong(Struct, tag="pong"):
    pass


class Update(Struct, tag="update", omit_defaults=True):
    state: Reply
    game: str | None = None
    names: list[str] | None = None
    told: list[str] | None = None
    """The events, in words."""
    labels: list[str] | None = None
    """Each of `legal`, in words."""
    now: int | None = None
    """The installation's time, against which to read the deadlines."""


class Answered(Struct, tag="reply"):
    reply: Reply


class Failed(Struct, tag="error"):
    """Why the gateway is about to close a socket."""

    error: Error


class Keys(Struct):
    public_key: str | None
    """The key that seals matches now, in hex. Null until a worker has run."""
    public_keys: list[str]
    """Every key that has done so."""
