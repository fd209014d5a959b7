"""Steps that the tests of history share."""

import pytest

from tests.support.waiting import until
from turnlog.client import RefusedError
from turnlog.roles.archiver import Archiver

CREATE = {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]}
OBSERVE = {"type": "Observe", "since": 0}


def won(service, match, winner="ann", loser="bob", **fields):
    """A rated match, which the second seat resigns."""
    service.client.create(match, "tiles", [{"player": winner}, {"player": loser}], **fields)
    return service.client.send(match, {"type": "Resign"}, seat=1, id="last").unwrap()


def register(service, player, name):
    return service.client.send_player(player, {"type": "RegisterPlayer", "name": name}).unwrap()


def void(service, match):
    service.client.send(match, {"type": "VoidMatch", "reason": "a test"}).unwrap()


def archive(service, *streams):
    with service.run(Archiver, archive_after_seconds=0):
        until(lambda: service.store.events.archived(streams) == list(streams))


def refusal(service, type, **fields):
    with pytest.raises(RefusedError) as refused:
        service.client.query(type, **fields)
    return refused.value.error


def answers(service, *players):
    """What the queries say of all history."""
    service.projected()
    query = service.client.query
    names = ("ListMatches", "GetRatings", "GetStats", "ListResults", "ListVoids")
    found = {name: query(name) for name in names}
    return found | query("GetNames", players=players)
