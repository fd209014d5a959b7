"""The routes for players. A token gives its own player's view and commands, and nobody else's."""

import secrets
import time
from typing import Annotated, Any

import msgspec
from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from msgspec import Meta, Struct

from turnlog.client import Reply
from turnlog.gateway.access import NO_GUESTS
from turnlog.gateway.admission.limits import NAMES_PER_REQUEST
from turnlog.gateway.denial import DeniedError, decided
from turnlog.gateway.routes.openapi import needs
from turnlog.gateway.routes.parameters import Address, Bearer, Hosting, token_in
from turnlog.protocol import answers
from turnlog_domain.kernel import Data
from turnlog_domain.kernel.match.guests import GUEST_PREFIX, is_guest
from turnlog_domain.players.commands import OWN_COMMANDS, RegisterPlayer
from turnlog_domain.players.quota import COUNTED

ALLOWED = tuple(each.__name__ for each in OWN_COMMANDS)


class NewGuest(Data, frozen=True):
    name: Annotated[str, Meta(max_length=256)]


class Guest(Struct):
    player: str
    token: str
    """It serves wherever a player's token does."""


class PlayerCommand(Data, frozen=True):
    command: dict[str, Any]
    id: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_.:-]{1,100}$(?!\n)")] | None = None


@post("/guests", summary="Become a guest player", unguarded=True)
async def guest(host: Hosting, address: Address, data: JSONBody[NewGuest]) -> Guest:
    if not host.settings.has_guests():
        raise DeniedError("forbidden", NO_GUESTS)
    most = host.settings.guests_per_address
    try:
        registration = RegisterPlayer(data.name)
    except ValueError as error:
        raise DeniedError("malformed", f"{error}.") from None
    if await host.state.count_guest(address, time.time()) > most:
        raise DeniedError(
            "rate_limited", f"The limit is {most} guests a day from one address.", seconds=3600
        )
    player = GUEST_PREFIX + secrets.token_hex(12)
    (await host.client.send_player(player, registration, via="g")).unwrap()
    return Guest(player, host.tokens.issue_guest(player))


@get("/me", summary="Observe your own player", security=needs("player"))
async def me(host: Hosting, bearer: Bearer = None) -> Reply:
    player = (await host.access.player(token_in(bearer))).player
    return (await host.client.send_player(player, {"type": "Observe"})).unwrap()


@post(
    "/me/commands",
    summary="Send a command as your own player",
    status_code=200,
    security=needs("player"),
)
async def my_command(
    host: Hosting, address: Address, data: JSONBody[PlayerCommand], bearer: Bearer = None
) -> Reply:
    holder, command = await host.access.player(token_in(bearer)), data.command
    player = holder.player
    if command.get("type") not in ALLOWED:
        raise DeniedError("forbidden", f"A player may send only {', '.join(ALLOWED)}.")
    if command["type"] == "Seek":
        holder.check_pool(command.get("pool"))
        command = command | {"origin": host.tokens.origin(address) if is_guest(player) else None}
    is_counted = command["type"] in COUNTED and not command.get("renew")
    if is_counted:
        host.limits.writes.of(address).check()
    # The prefix keeps a player from using up an id that the matchmaker will need.
    id = data.id and f"web.{data.id}"
    reply = decided(await host.client.send_player(player, command, id=id, via=holder.via))
    if is_counted and msgspec.json.encode(reply.events) != b"[]":
        host.limits.writes.of(address).charge(1)
    return reply


@get("/names", summary="Look up players' names")
async def names(
    host: Hosting, address: Address, player: Annotated[list[str], QueryParameter(max_items=200)]
) -> answers.Names:
    host.limits.charge(address, len(player) // NAMES_PER_REQUEST)
    return msgspec.convert(await host.client.query("GetNames", players=player), answers.Names)


HANDLERS = (guest, me, my_command, names)
