"""Who may use the routes under /api/backend, and the little that the support desk may send."""

import time
from typing import Annotated, Any, NamedTuple

import jwt
from msgspec import Meta, Struct

from turnlog.gateway.denial import DeniedError
from turnlog.gateway.tokens import Tokens, unchecked
from turnlog.protocol import desk, messages
from turnlog_domain.aggregates.streams import address_of
from turnlog_domain.tournaments.commands import SENDERS_COMMANDS

DESK_COMMANDS = {
    "match": (
        "Observe",
        "PauseMatch",
        "ResumeMatch",
        "AddTime",
        "AdjudicateMatch",
        "AbortMatch",
        "CancelMatch",
        "VoidMatch",
    ),
    # Not Observe: a player's view has the decks that they bring to their matches.
    "player": ("BanPlayer", "UnbanPlayer", "RevokeTokens"),
    "tournament": ("Observe", *(each.__name__ for each in SENDERS_COMMANDS)),
}
DESK_QUERIES = (
    messages.ListGames,
    messages.ListMatches,
    messages.ListTournaments,
    messages.ListResults,
    messages.ListVoids,
    messages.GetView,
    messages.GetEvents,
    messages.GetRatings,
    messages.GetStats,
    messages.GetNames,
    desk.GetMatch,
    desk.GetPlayer,
    desk.GetTimeline,
    desk.ListSetAside,
    desk.ListStuck,
    desk.RetrySetAside,
    desk.ExportPlayer,
    desk.ListWebhooks,
    desk.ResendWebhooks,
)
"""Not ExportMatch, whose log gives every seat's view, nor GetProjection, which may be secret."""

_NO_SEAT = "Support may neither act nor look as a seat."


class _Claims(Struct):
    sub: Annotated[str, Meta(min_length=1, max_length=256)]


class Sender(NamedTuple):
    name: str
    is_support: bool

    def check_command(self, stream: str, envelope: dict[str, Any]) -> None:
        if not self.is_support:
            return
        kind, _ = address_of(stream)
        if envelope.get("seat") is not None:
            raise DeniedError("forbidden", _NO_SEAT)
        if envelope["command"]["type"] not in (allowed := DESK_COMMANDS.get(kind, ())):
            only = f"only {', '.join(allowed)}" if allowed else "nothing"
            raise DeniedError("forbidden", f"Support may send a {kind} {only}.")

    def check_query(self, query: messages.AnyQuery) -> None:
        if self.is_support and type(query) not in DESK_QUERIES:
            raise DeniedError("forbidden", f"Support may not ask {type(query).__name__}.")
        if self.is_support and getattr(query, "seat", None) is not None:
            raise DeniedError("forbidden", _NO_SEAT)


def sender_of(token: str, key: str) -> Sender:
    """The audience is read first only to know which one the token must be checked for."""
    audience = unchecked(token).get("aud")
    is_support = "turnlog:support" in (audience if isinstance(audience, list) else [audience])
    claims = Tokens(key).read(token, "support" if is_support else "backend", _Claims)
    return Sender(claims.sub, is_support)


def token_for(sender: Sender, key: str, seconds: int) -> str:
    audience = "turnlog:support" if sender.is_support else "turnlog:backend"
    claims = {"aud": audience, "sub": sender.name, "exp": int(time.time()) + seconds}
    return jwt.encode(claims, key, "HS256")
