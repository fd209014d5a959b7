"""The routes for tournaments. Anyone may look, and a player enters and withdraws as themselves."""

from collections.abc import AsyncIterator
from typing import Annotated, cast

import msgspec
from litestar import Response, get, post
from litestar.params import JSONBody, QueryParameter

from turnlog.client import RefusedError, Reply
from turnlog.files import MIB
from turnlog.gateway.admission.limits import ROWS_PER_REQUEST
from turnlog.gateway.denial import DeniedError, decided
from turnlog.gateway.following.relay import Relayed
from turnlog.gateway.host import Host
from turnlog.gateway.routes.openapi import needs
from turnlog.gateway.routes.parameters import Address, Bearer, Filter, Hosting, MatchId, token_in
from turnlog.gateway.routes.players import PlayerCommand
from turnlog.protocol import answers
from turnlog.protocol.doors import via
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.tournaments.commands import OWN_COMMANDS

ALLOWED = tuple(each.__name__ for each in OWN_COMMANDS)
EXPORT_LIMIT = 64 * MIB
"""An export is gathered in memory. This is about twice the longest match."""


@get("/tournaments", summary="List tournaments, newest first")
async def tournaments(
    host: Hosting,
    address: Address,
    *,
    status: Filter = None,
    game: Filter = None,
    player: Filter = None,
    limit: Annotated[int, QueryParameter(ge=1, le=500)] = 50,
    cursor: Filter = None,
) -> answers.TournamentPage:
    page = await host.client.query(
        "ListTournaments", status=status, game=game, player=player, limit=limit, cursor=cursor
    )
    host.limits.charge(address, len(page["tournaments"]) // ROWS_PER_REQUEST)
    return msgspec.convert(page, answers.TournamentPage)


@get("/tournaments/{tournament:str}", summary="Observe a tournament")
async def observe_tournament(host: Hosting, address: Address, tournament: MatchId) -> Reply:
    return await _observe(host, address, tournament)


@get(
    "/tournaments/{tournament:str}/log",
    summary="Export an ended tournament with all its matches",
    media_type="application/jsonl",
    refuses=(413,),
)
async def export_tournament(
    host: Hosting, address: Address, tournament: MatchId
) -> Response[bytes]:
    """`turnlog audit` verifies the file."""
    # A running one is refused at the price of a look, which spares folding it for every visitor.
    if (await _observe(host, address, tournament)).status not in ("finished", "aborted"):
        raise DeniedError("forbidden", "A running tournament's log holds its secret.")
    file = bytearray()
    async with host.limits.reading(address) as charge, host.exports:
        async for part in _parts(host, tournament):
            charge(part.count(b"\n"))
            file += part
            if len(file) > EXPORT_LIMIT:
                cause = f"The file takes over {EXPORT_LIMIT // MIB} MiB"
                raise DeniedError("too_large", f"{cause}: ask this site's operator for it.")
    headers = {"Content-Disposition": f'attachment; filename="{tournament}.jsonl"'}
    return Response(bytes(file), media_type="application/jsonl", headers=headers)


@post(
    "/tournaments/{tournament:str}/commands",
    summary="Enter a tournament or withdraw from it, as your own player",
    status_code=200,
    security=needs("player"),
)
async def tournament_command(
    host: Hosting,
    address: Address,
    tournament: MatchId,
    data: JSONBody[PlayerCommand],
    bearer: Bearer = None,
) -> Reply:
    """A command that the tournament refuses also has the status 200, with `ok` false."""
    holder = await host.access.player(token_in(bearer))
    command = {"player": holder.player} | data.command
    if command.get("type") not in ALLOWED or command["player"] != holder.player:
        raise DeniedError("forbidden", f"A player may send only their own {' or '.join(ALLOWED)}.")
    if is_entry := command["type"] == "EnterTournament":
        host.limits.writes.of(address).check()
        holder.check_pool(await _pool_of(host, address, tournament))
    # All players share a tournament's ids, so each is given ids that nobody else can use up.
    id = data.id and f"web.{digest([holder.player, data.id])[:32]}"
    door = via("g", tournament, holder.token)
    async with host.limits.reading(address):
        reply = decided(await host.client.send_tournament(tournament, command, id=id, via=door))
        host.limits.charge(address, cast(Relayed, reply).tournament_cost())
    if is_entry and reply.ok:
        host.limits.writes.of(address).charge(1)
    return reply


async def _observe(host: Host, address: str, tournament: str) -> Relayed:
    async with host.limits.reading(address):
        reply = cast(Relayed, await host.client.send_tournament(tournament, {"type": "Observe"}))
        host.limits.charge(address, reply.tournament_cost())
    reply.unwrap()
    return reply


async def _parts(host: Host, tournament: str) -> AsyncIterator[bytes]:
    """Its own log a page at a time, and then each match's. An erased match is left out."""
    cursor: int | None = 0
    while cursor is not None:
        page = await host.client.query("ExportTournament", tournament=tournament, cursor=cursor)
        yield msgspec.json.Encoder().encode_lines(page["lines"])
        cursor = page["next"]
    for match in page["matches"]:
        try:
            yield await host.client.export(match)
        except RefusedError as refusal:
            if refusal.error.code != "unknown_match":
                raise


async def _pool_of(host: Host, address: str, tournament: str) -> str | None:
    """A tournament's pool never changes, so it is cached for a rush of entries."""
    if tournament not in host.tournament_pools:
        view = msgspec.json.decode((await _observe(host, address, tournament)).view)
        host.tournament_pools[tournament] = view["pool"]
    return host.tournament_pools[tournament]


HANDLERS = (tournaments, observe_tournament, export_tournament, tournament_command)
