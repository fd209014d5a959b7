"""A season's match, from signing in to the ladder. docs/studio.md goes through it.

TURNLOG_SIGNING_KEY=… TURNLOG_REDIS=$(turnlog url) python examples/studio.py http://127.0.0.1:8390
"""

import argparse
import json
import os
import secrets
import time
from typing import Any
from urllib.request import Request, urlopen

import jwt

from turnlog.client import BlockingClient

PLAYERS = ("u-1001", "u-1002")


def sign_in(player: str) -> str:
    """All that a studio's back end has to write: it vouches for a player whom it has signed in."""
    claims = {"sub": player, "aud": "turnlog:player", "exp": time.time() + 86400}
    return jwt.encode(claims, os.environ["TURNLOG_SIGNING_KEY"], "HS256")


class Browser:
    """Makes the calls that the web app makes."""

    def __init__(self, site: str, match: str, player_token: str) -> None:
        self._url, self._headers = f"{site}/api/matches/{match}", {}
        joining = {"player_token": player_token, "entropy": secrets.token_hex()}
        self._headers = {"Authorization": f"Bearer {self.call('/join', joining)['token']}"}

    def call(self, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        with urlopen(Request(self._url + path, data, self._headers)) as response:
            return json.load(response)

    def move(self) -> Any:
        return self.call("/commands", {"command": self.call("")["legal"][0]})


def ladder_of(desk: BlockingClient, pool: str, length: int) -> list[tuple[int, str]]:
    """Ratings trail the matches by a moment, so this waits until the ladder is that long."""
    while len(rows := desk.query("GetRatings", game="tiles", pool=pool)["ratings"]) != length:
        time.sleep(0.1)
    return [(row["rank"], row["player"]) for row in rows]


def season(desk: BlockingClient, site: str) -> None:
    pool = f"season-{secrets.token_hex(4)}"
    match, clock = f"{pool}-final", {"bank_seconds": 300, "increment_seconds": 5}
    seats = [{"player": player} for player in PLAYERS]
    desk.create(match, "tiles", seats, join=True, private=True, pool=pool, clock=clock)
    first, second = (Browser(site, match, sign_in(player)) for player in PLAYERS)
    print("Banks after a move:", first.move()["banks"])

    desk.send(match, {"type": "PauseMatch"}, actor="desk-7").unwrap()
    print("A move in the pause:", second.move()["error"]["code"])
    desk.send(match, {"type": "ResumeMatch"}, actor="desk-7").unwrap()
    ruling = {"type": "AdjudicateMatch", "ranks": [2, 1], "reason": "Seat 0 had outside help."}
    desk.send(match, ruling, actor="desk-7").unwrap()
    print("The ladder:", ladder_of(desk, pool, 2))

    desk.send(match, {"type": "VoidMatch", "reason": "Appeal upheld."}, actor="desk-9").unwrap()
    print("After the void:", ladder_of(desk, pool, 0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", nargs="?", default=os.environ.get("TURNLOG_REDIS"))
    parser.add_argument("site")
    parser.add_argument("--namespace", default="turnlog")
    given = parser.parse_args()
    if not given.url:
        parser.error("give the server's URL, or set TURNLOG_REDIS")
    with BlockingClient(given.url, namespace=given.namespace) as client:
        season(client, given.site)
