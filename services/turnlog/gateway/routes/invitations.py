"""The route that tells an invitation's holder what they are invited to, even if it is private."""

from typing import Any, cast

import msgspec
from litestar import post
from litestar.params import JSONBody
from msgspec import Struct

from turnlog.gateway.denial import DeniedError
from turnlog.gateway.messages import Token
from turnlog.gateway.routes.parameters import Address, Hosting, MatchId
from turnlog_domain.kernel import Data
from turnlog_domain.kernel.match.events import Place

_SPENT = "This invitation has been used, or its match was cancelled or has expired."


class Invitation(Data, frozen=True):
    invitation: Token


class Invited(Struct):
    created: dict[str, Any]
    """The match's MatchCreated event, which has its game, options, clock and commitment."""
    seats: list[Place]
    host: str | None
    """The player who sat down first, if they have a name."""
    expires: int | None
    """When the match is aborted, in epoch milliseconds, unless all its seats have been taken."""


@post(
    "/matches/{match:str}/invitation",
    summary="Read what an invitation is to",
    status_code=200,
    refuses=(401, 409),
)
async def invited(
    host: Hosting, address: Address, match: MatchId, data: JSONBody[Invitation]
) -> Invited:
    """An invitation that can no longer be used gets one refusal, and so shows nothing."""
    seat = host.tokens.place("invitation", data.invitation, match).seat
    created, now = await host.terms_of(match, address)
    if now.status != "open":
        raise DeniedError("seat_taken", _SPENT)
    now = (await host.client.observe(match, since=0)).unwrap()
    events = msgspec.json.decode(cast(msgspec.Raw, now.events))
    joined = {each["seat"]: each["player"] for each in events if each["type"] == "SeatJoined"}
    if seat in joined:
        raise DeniedError("seat_taken", _SPENT)
    first = next(iter(joined.values()), None)
    return Invited(created, cast(list[Place], now.seats), first, await host.state.expiry(match))


HANDLERS = (invited,)
