"""Calls every method of whichever Python client is on the path. Prints each match's last head."""

import json
import os
import sys

import turnlog.client

BANK = {"bank_seconds": 3000, "increment_seconds": 5}


def play(client, game):
    seats = [{"player": "a"}, {"player": "名前"}]
    client.create(game, game, seats, clock=BANK, pool="season", private=True)
    updates = client.follow(game, 0)
    seat = next(updates).waiting[0]
    moved = client.send(game, client.observe(game, seat).legal[0], seat=seat, observe=True).unwrap()
    assert (moved.game, moved.private, len(moved.banks)) == (game, True, 2)
    assert client.send(game, {"type": "PauseMatch"}, actor="desk").paused
    assert client.send(game, {"type": "Nonsense"}, seat=0).error.code == "malformed"
    client.send(game, {"type": "ResumeMatch"}).unwrap()
    if game == "tiles":
        while not client.send(game, {"type": "OfferDraw"}, seat=0).ok:
            for seat in client.observe(game).waiting:
                client.send(game, client.observe(game, seat).legal[0], seat=seat).unwrap()
        client.send(game, {"type": "AcceptDraw"}, seat=1).unwrap()
    else:
        client.send(game, {"type": "Resign"}, seat=0).unwrap()
    *_, last = updates
    assert last.result.ranks == ([1, 1] if game == "tiles" else [2, 1])
    assert client.send(game, {"type": "VoidMatch", "reason": "A test."}).unwrap().head == last.head
    assert len(client.export(game).splitlines()) > last.version
    return last.head


with turnlog.client.BlockingClient(os.environ["TURNLOG_REDIS"], namespace=sys.argv[1]) as client:
    games = ("tiles", "shields", "duel", "clans", "hexwar")
    heads = {game: play(client, game) for game in games}
    assert {each["name"] for each in client.query("ListGames")["games"]} >= set(games)
    assert next(client.commits()).events[0]["type"] == "MatchCreated"
    client.send_player("a", {"type": "RegisterPlayer", "name": "North"}).unwrap()
    changes = client.follow_player("a")
    assert next(changes).view["name"] == "North"
    client.send_player("a", {"type": "Seek", "game": "duel"}).unwrap()
    assert next(changes).view["seeks"][0]["game"] == "duel"
    client.send_player("a", {"type": "SaveList", "game": "duel", "name": "Mine", "brings": {}})
    assert next(changes).view["lists"][0]["name"] == "Mine"
print(json.dumps(heads | {"client": turnlog.client.__file__}))
