"""The routes for a rematch. Its id follows from the ended match's, so all seats come to one."""

import hashlib
from typing import Annotated, cast

from litestar import get, post
from litestar.params import QueryParameter
from msgspec import Struct

from turnlog.client import RefusedError
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.host import Host
from turnlog.gateway.messages import Move
from turnlog.gateway.openapi import needs
from turnlog.gateway.parameters import Address, Bearer, Hosting, MatchId, token_in
from turnlog_domain.kernel.match.events import Place

PATH = "/matches/{match:str}/rematch"
SAME_TERMS = ("game", "options", "clock", "rated", "private")
"""Not the pool, whose matches are the back end's to arrange."""


class Rematch(Struct):
    match: str
    invitation: str
    """To the seat that the caller had."""
    host_token: str


class Offer(Struct):
    offered: bool
    """Whether a rematch is waiting for its seats to be taken."""


@get(PATH, summary="Ask whether a rematch is on offer", security=needs("seat"))
async def offer(host: Hosting, address: Address, match: MatchId, bearer: Bearer = None) -> Offer:
    seat = host.tokens.seat("seat", token_in(bearer), match)
    return Offer(await _status(host, _after(match), seat, address) == "open")


@post(
    PATH,
    summary="Offer or accept a rematch",
    status_code=200,
    security=needs("seat"),
    refuses=(409,),
)
async def rematch(
    host: Hosting,
    address: Address,
    match: MatchId,
    bearer: Bearer = None,
    pack: Annotated[str | None, QueryParameter(max_length=128)] = None,
) -> Rematch:
    seat, new = host.tokens.seat("seat", token_in(bearer), match), _after(match)
    status = await _status(host, new, seat, address)
    if status is None:
        await _open(host, match, pack, address)
    elif status == "aborted":
        raise DeniedError("match_over", "The rematch was called off.")
    invitation = host.tokens.issue("invitation", new, seat)
    return Rematch(new, invitation, host.tokens.issue("host", new, seat))


def _after(match: str) -> str:
    return f"web-re-{hashlib.sha256(match.encode()).hexdigest()[:24]}"


async def _status(host: Host, match: str, seat: int, address: str) -> str | None:
    """None if there is no such match."""
    reply = await host.move(match, seat, Move({"type": "Observe"}), address)
    return None if reply.error and reply.error.code == "unknown_match" else reply.unwrap().status


async def _open(host: Host, match: str, pack: str | None, address: str) -> None:
    """Only a match that was played has one, or a seat could pester another with offers."""
    created, now = await host.terms_of(match, address)
    if now.status != "finished":
        raise DeniedError("forbidden", "Only a match that was played to a result has a rematch.")
    places = cast(list[Place], now.seats)
    seats = [{"bot": each.bot} if each.bot else {"player": each.player} for each in places]
    terms = {name: created[name] for name in SAME_TERMS if name in created}
    try:
        await host.open(_after(match), address, seats=seats, pack=pack, **terms)
    except RefusedError as refusal:
        if refusal.error.code != "match_exists":  # Another seat has asked at the same moment.
            raise


HANDLERS = [offer, rematch]
