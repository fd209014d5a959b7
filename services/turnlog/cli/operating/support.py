"""The support desk's verbs, and `send`, `player` and `query` for everything else on the queue."""

import contextlib
import getpass
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter, validators

from turnlog.cli.output import emit, say
from turnlog.client import BlockingClient, Reply
from turnlog.errors import TurnlogError
from turnlog.launch.process import running_url
from turnlog.runtime.settings import HERE, Location
from turnlog.store.errors import STORE_ERRORS
from turnlog.store.server.urls import describe
from turnlog_domain.kernel.log.decoding import documents


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Sender(Location):
    actor: str | None = None
    """Who you are, for the log. By default, your login name."""
    id: str | None = None
    """The command's id. Sent again under the same one, it applies once."""
    json: bool = False
    """Print the reply as JSON."""

    @property
    def who(self) -> str:
        return self.actor or getpass.getuser()


ME = Sender()

Days = Annotated[float | None, Parameter(validator=validators.Number(gt=0, lte=36_500))]


def pause(match: str, *, reason: str | None = None, sender: Sender = ME) -> int:
    """Stop a match's clocks and its seats."""
    return _send(match, {"type": "PauseMatch", "reason": reason}, sender)


def resume(match: str, *, reason: str | None = None, sender: Sender = ME) -> int:
    """Let a paused match go on from where it stood."""
    return _send(match, {"type": "ResumeMatch", "reason": reason}, sender)


def add_time(
    match: str, *, to: int, seconds: int, reason: str | None = None, sender: Sender = ME
) -> int:
    """Give a seat more time."""
    command = {"type": "AddTime", "to": to, "seconds": seconds, "reason": reason}
    return _send(match, command, sender)


def hand_over(
    match: str,
    *,
    seat: int,
    player: str | None = None,
    bot: str | None = None,
    reason: str | None = None,
    sender: Sender = ME,
) -> int:
    """Give a leaver's seat to another player or to a bot, so that the others can finish."""
    fields = {"seat": seat, "player": player, "bot": bot, "reason": reason}
    return _send(match, {"type": "HandOverSeat", **fields}, sender)


def adjudicate(match: str, *ranks: int, reason: str, sender: Sender = ME) -> int:
    """End a match with these ranks, one for each seat: `2 1` makes seat 1 the winner."""
    return _send(match, {"type": "AdjudicateMatch", "ranks": ranks, "reason": reason}, sender)


def abort(match: str, *, reason: str | None = None, sender: Sender = ME) -> int:
    """End a match with no result."""
    return _send(match, {"type": "AbortMatch", "reason": reason}, sender)


def void(match: str, *, reason: str, sender: Sender = ME) -> int:
    """Take an ended match out of the ratings and the statistics."""
    return _send(match, {"type": "VoidMatch", "reason": reason}, sender)


def ban(player: str, *, reason: str, days: Days = None, sender: Sender = ME) -> int:
    """Keep a player out of the gateway, for good or for some days."""
    until = None if days is None else round(1000 * (time.time() + days * 86_400))
    command = {"type": "BanPlayer", "reason": reason, "until": until}
    return _send_player(player, command, sender, f"{player} is banned.")


def unban(player: str, *, reason: str | None = None, sender: Sender = ME) -> int:
    """End a player's ban."""
    command = {"type": "UnbanPlayer", "reason": reason}
    return _send_player(player, command, sender, f"{player} is not banned.")


def revoke_tokens(player: str, *, reason: str | None = None, sender: Sender = ME) -> int:
    """Withdraw every token issued so far to a player, or for their seats."""
    command = {"type": "RevokeTokens", "reason": reason}
    return _send_player(player, command, sender, f"{player} must sign in again.")


def send(match: str, command: str, *, seat: int | None = None, sender: Sender = ME) -> int:
    """Send any command, given as JSON, such as CreateMatch."""
    return _send(match, _message(command), sender, seat)


def player(player: str, command: str = '{"type": "Observe"}', *, sender: Sender = ME) -> int:
    """Send a player's command, given as JSON, and print the reply. By default, observe them."""
    with connected(sender) as client:
        reply = client.send_player(player, _message(command), id=sender.id, actor=sender.who)
    emit(reply)
    return int(not reply.ok)


def query(query: str, *, location: Location = HERE) -> None:
    """Ask any query, given as JSON, and print its data."""
    with connected(location) as client:
        emit(client.query(**_message(query)))


def json_in(text: str) -> Any:
    try:
        return documents.decode(text)
    except (ValueError, RecursionError) as error:
        raise TurnlogError(f"that is not JSON: {error}") from None


def _message(text: str) -> dict[str, Any]:
    found = json_in(text)
    if not isinstance(found, dict) or "type" not in found:
        raise TurnlogError("give a JSON object that has a `type`")
    return found


@contextlib.contextmanager
def connected(location: Location) -> Iterator[BlockingClient]:
    url = running_url(location)
    try:
        with BlockingClient(url, namespace=location.namespace, name="cli") as client:
            yield client
    except TimeoutError as error:
        raise TurnlogError(str(error)) from None
    except STORE_ERRORS as error:
        raise TurnlogError(describe(url, error)) from None


def _send(match: str, command: dict[str, Any], sender: Sender, seat: int | None = None) -> int:
    with connected(sender) as client:
        reply = client.send(match, command, seat=seat, id=sender.id, actor=sender.who)
    status = "voided" if reply.voided else "paused" if reply.paused else reply.status
    return report(reply, sender, f"{match} is {status}, at version {reply.version}.")


def _send_player(player: str, command: dict[str, Any], sender: Sender, outcome: str) -> int:
    with connected(sender) as client:
        reply = client.send_player(player, command, id=sender.id, actor=sender.who)
    return report(reply, sender, outcome)


def report(reply: Reply, sender: Sender, outcome: str) -> int:
    if sender.json:
        emit(reply)
    elif reply.error:
        say(f"Refused ({reply.error.code}): {reply.error.message}")
    else:
        say(f"Done. {outcome}")
    return int(not reply.ok)
