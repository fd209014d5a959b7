"""The routes for a rematch. Its id follows from the ended match's, so all seats come to one."""

import hashlib
from typing import Annotated, Any, cast

from litestar import get, post
from litestar.params import QueryParameter
from msgspec import Struct

from turnlog.client import RefusedError
from turnlog.gateway.access import Holder
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.host import Host
from turnlog.gateway.messages import Move
from turnlog.gateway.routes.openapi import needs
from turnlog.gateway.routes.parameters import Address, Bearer, Hosting, MatchId, token_in
from turnlog_domain.kernel.match.events import Place

PATH = "/matches/{match:str}/rematch"
MAX_OFFERS = 3
"""How often one match's rematch may be offered, so that a seat cannot pester another."""
SAME_TERMS = ("game", "options", "clock", "pack", "private", "abort_unplayed")
"""Not the pool or the labels, which are the back end's to give, and not the seed."""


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
    holder = await host.access.seat(token_in(bearer), match)
    _, status = await _latest(host, match, holder, address)
    return Offer(status == "open")


@post(
    f"{PATH}/decline",
    summary="Decline or withdraw the offer of a rematch",
    status_code=200,
    security=needs("seat"),
    refuses=(409,),
)
async def decline(host: Hosting, address: Address, match: MatchId, bearer: Bearer = None) -> Offer:
    holder = await host.access.seat(token_in(bearer), match)
    await _status(host, match, holder, address)  # This refuses one whose seat was handed over.
    new, status = await _latest(host, match, holder, address)
    if status == "open":
        (await host.client.send(new, {"type": "CancelMatch"}, via=holder.via)).unwrap()
    return Offer(offered=False)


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
    holder = await host.access.seat(token_in(bearer), match)
    await _status(host, match, holder, address)  # This refuses one whose seat was handed over.
    new, status = await _latest(host, match, holder, address)
    if status is None:
        await _open(host, match, new, holder, pack, address)
    elif status == "aborted":
        raise DeniedError("match_over", f"The rematch has been called off {MAX_OFFERS} times.")
    seat = cast(int, holder.seat)
    host_token = host.tokens.issue("host", new, seat, holder.player, holder.issued)
    return Rematch(new, host.tokens.issue("invitation", new, seat), host_token)


async def _latest(host: Host, match: str, holder: Holder, address: str) -> tuple[str, str | None]:
    """The id and status of the first rematch that has not been called off, or else of the last."""
    for earlier in range(MAX_OFFERS):
        source = f"{match} {earlier}" if earlier else match
        new = f"web-re-{hashlib.sha256(source.encode()).hexdigest()[:24]}"
        if (status := await _status(host, new, holder, address)) != "aborted":
            break
    return new, status


async def _status(host: Host, match: str, holder: Holder, address: str) -> str | None:
    """None if there is no such match."""
    reply = await host.move(match, holder, Move({"type": "Observe"}), address)
    return None if reply.error and reply.error.code == "unknown_match" else reply.unwrap().status


async def _open(
    host: Host, match: str, new: str, holder: Holder, pack: str | None, address: str
) -> None:
    """Create the rematch. An aborted match has none, or a seat could make offers without end."""
    created, now = await host.terms_of(match, address)
    if now.status != "finished":
        raise DeniedError("forbidden", "Only a match that was played to a result has a rematch.")
    # The public MatchCreated has neither the pack's name nor what the host gave each seat.
    log = await host.client.query("ExportMatch", match=match, cursor=1, limit=1)
    terms = _terms_after(log["lines"][0]["command"], cast(list[Place], now.seats))
    if pack not in (None, terms.get("pack")):
        raise DeniedError("invalid_setup", "pack: a rematch keeps the first match's pack.")
    try:
        await host.open(new, address, holder, rules=created["rules"], **terms)
    except RefusedError as refusal:
        if refusal.error.code != "match_exists":  # Another seat has asked at the same moment.
            raise


def _terms_after(first: dict[str, Any], places: list[Place]) -> dict[str, Any]:
    """The fields of the rematch's CreateMatch, from the first match's and from who sat in it."""
    players = [None if place.bot else place.player for place in places]
    seats = [seat | {"player": who} for seat, who in zip(first["seats"], players, strict=True)]
    for seat, place in zip(seats, places, strict=True):  # A seat may have been handed over.
        if place.bot or "bot" in seat:
            seat["bot"] = place.bot
    was_rated = first.get("rated", True) and first.get("seed") is None and None not in players
    return {name: first[name] for name in SAME_TERMS if name in first} | {
        "seats": seats,
        "rated": was_rated,
        "fixed_seats": first.get("fixed_seats", False) or not first.get("join"),
    }


HANDLERS = (offer, decline, rematch)
