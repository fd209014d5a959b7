"""The routes for matches, their lists and their logs."""

import functools
from typing import Annotated, Any

import msgspec
from litestar import Response, WebSocket, get, post, websocket
from litestar.di import NamedDependency
from litestar.params import JSONBody, QueryParameter, RawBody

from turnlog.client import Reply
from turnlog.gateway.access import STRANGER, Holder, WithdrawnError
from turnlog.gateway.admission.guard import address_of
from turnlog.gateway.admission.limits import ROWS_PER_REQUEST, SEARCH_COST
from turnlog.gateway.denial import DeniedError, decided
from turnlog.gateway.following.sockets import Session
from turnlog.gateway.following.websocket import EXTENSION
from turnlog.gateway.host import Host
from turnlog.gateway.messages import Created, Joining, Keys, Move, NewMatch, Seated
from turnlog.gateway.routes.openapi import needs, takes
from turnlog.gateway.routes.parameters import Address, Bearer, Filter, Hosting, MatchId, token_in
from turnlog.gateway.routes.replays import UPLOAD_LIMIT, Replayer
from turnlog.protocol import answers
from turnlog.tools.replay import Replay

Cursor = Annotated[str | None, QueryParameter(max_length=8000)]
Number = Annotated[int | None, QueryParameter(ge=0, le=2**31)]
Flag = Annotated[bool, QueryParameter()]
Labels = Annotated[list[str] | None, QueryParameter(max_items=32, description="KEY=VALUE")]


async def _viewer(host: Host, match: str, bearer: str | None) -> Holder:
    return await host.access.viewer(None if bearer is None else token_in(bearer), match)


def _labels(given: list[str]) -> dict[str, str]:
    labels = dict(each.split("=", 1) for each in given if "=" in each)
    if len(labels) < len(given):
        raise DeniedError("malformed", "label: give each as KEY=VALUE, and no key twice.")
    return labels


@get("/games", summary="List the games")
async def games(host: Hosting) -> answers.Games:
    return msgspec.convert(await host.client.query("ListGames"), answers.Games)


@get("/matches", summary="List matches, newest first", security=takes("player"))
async def matches(
    host: Hosting,
    address: Address,
    *,
    status: Filter = None,
    game: Filter = None,
    player: Filter = None,
    label: Labels = None,
    limit: Annotated[int, QueryParameter(ge=1, le=500)] = 50,
    running_first: Flag = False,
    cursor: Filter = None,
    bearer: Bearer = None,
) -> answers.MatchPage:
    """Private matches are left out, except from a player's own list, asked for with their token."""
    is_own = (
        player is not None
        and bearer is not None
        and (await host.access.player(token_in(bearer))).player == player
    )
    filters = {
        "status": status,
        "game": game,
        "player": player,
        "label": _labels(label) if label else None,
        "private": None if is_own else False,
    }
    if label and (player is not None or len(label) > 1):
        host.limits.charge(address, SEARCH_COST)
    page = await host.client.query(
        "ListMatches", cursor=cursor, limit=limit, running_first=running_first, **filters
    )
    host.limits.charge(address, len(page["matches"]) // ROWS_PER_REQUEST)
    return msgspec.convert(page, answers.MatchPage)


@get("/ratings", summary="List ratings, best first")
async def ratings(
    host: Hosting,
    address: Address,
    game: Filter = None,
    player: Filter = None,
    pool: Filter = None,
    limit: Annotated[int, QueryParameter(ge=1, le=1000)] = 100,
    cursor: Cursor = None,
) -> answers.Ratings:
    """Rated private matches count in the totals. No match and no opponent is ever named."""
    found = await host.client.query(
        "GetRatings", game=game, player=player, pool=pool, limit=limit, cursor=cursor
    )
    host.limits.charge(address, len(found["ratings"]) // ROWS_PER_REQUEST)
    return msgspec.convert(found, answers.Ratings)


@get("/keys", summary="List the public keys that seal this site's matches", unguarded=True)
async def keys(host: Hosting) -> Keys:
    listed = await host.state.public_keys()
    return Keys(listed[-1] if listed else None, listed)


@post("/matches", summary="Create a match", security=takes("player"))
async def create(
    host: Hosting, address: Address, data: JSONBody[NewMatch], bearer: Bearer = None
) -> Created:
    """With a valid player's token, the match counts against that player as well as the address."""
    try:
        creator = await host.access.player(token_in(bearer))
    except WithdrawnError:
        raise
    except DeniedError:
        creator = host.access.check(STRANGER)
    return await host.create(data, address, creator)


@post(
    "/matches/{match:str}/join",
    summary="Take a seat, or get its token again",
    status_code=200,
    refuses=(401, 409),
    unguarded=True,
)
async def join(host: Hosting, address: Address, match: MatchId, data: JSONBody[Joining]) -> Seated:
    return await host.join(match, data, address)


@post(
    "/matches/{match:str}/cancel",
    summary="Cancel an open match, as its host",
    status_code=200,
    security=needs("host"),
    refuses=(409,),
)
async def cancel(host: Hosting, match: MatchId, bearer: Bearer = None) -> Reply:
    return await host.cancel(match, token_in(bearer))


@post(
    "/matches/{match:str}/commands",
    summary="Send a seat's command",
    status_code=200,
    security=needs("seat"),
)
async def command(
    host: Hosting, address: Address, match: MatchId, data: JSONBody[Move], bearer: Bearer = None
) -> Reply:
    """A command that the match refuses also has the status 200, with `ok` false."""
    return decided(await host.move(match, await _viewer(host, match, bearer), data, address))


@get(
    "/matches/{match:str}",
    summary="Observe as a seat, or with no token as a spectator",
    security=takes("seat"),
)
async def observe(
    host: Hosting,
    address: Address,
    match: MatchId,
    bearer: Bearer = None,
    since: Number = None,
    until: Number = None,
) -> Reply:
    holder = await _viewer(host, match, bearer)
    ask = functools.partial(host.client.observe, match, holder.seat, since, until)
    return holder.admit(await host.read(ask, since, address))


@get(
    "/matches/{match:str}/log",
    summary="Export an ended match",
    media_type="application/jsonl",
    security=takes("seat"),
)
async def export(
    host: Hosting, address: Address, match: MatchId, bearer: Bearer = None
) -> Response[bytes]:
    """A void is not in the log. If there is one, the answer has `Turnlog-Voided: true`."""
    log, is_voided = await host.export(match, await _viewer(host, match, bearer), address)
    headers = {"Content-Disposition": f'attachment; filename="{match}.jsonl"'}
    if is_voided:
        headers["Turnlog-Voided"] = "true"
    return Response(log, media_type="application/jsonl", headers=headers)


@post(
    "/replays",
    summary="Audit and replay a log",
    status_code=200,
    request_max_body_size=UPLOAD_LIMIT,
    returns=Replay,
)
async def replay(
    host: Hosting,
    replayer: NamedDependency[Replayer],
    address: Address,
    body: RawBody,
    seat: Number = None,
    everything: Flag = False,
    at: Number = None,
    count: Number = None,
    head: Annotated[str | None, QueryParameter(pattern="^[0-9a-f]{64}$")] = None,
) -> Response[bytes]:
    span: dict[str, object] = {"at": at, "count": count, "head": head}
    known = await host.state.public_keys()
    frames = await replayer.frames(address, body, seat, everything, span, known)
    return Response(frames, media_type="application/json")


@websocket("/socket", unguarded=True)
async def follow(host: Hosting, socket: WebSocket[Any, Any, Any]) -> None:
    line: Any = socket.scope["extensions"]
    Session(host, line[EXTENSION], address_of(socket.scope)).start()


HANDLERS = (
    *(games, matches, ratings, keys),
    *(create, join, cancel, command, observe, export, replay, follow),
)
