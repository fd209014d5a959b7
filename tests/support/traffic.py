"""Real messages of a game, by the names of their parts in its schema."""

import gzip
import json
import random

import msgspec

from tests.support.games import ROOT
from tests.support.waiting import until
from turnlog.logfile import opened
from turnlog_domain.kernel.match.aggregate import seen

MOVES = 15


def traffic_of(service, game):
    """The envelopes, replies and feed of a short match, and what the golden logs show each viewer.

    Only the messages that have something new in their shape are kept.
    """
    found = _on_the_queue(service, game) | _in_golden_logs(game)
    assert all(found.values())
    return {part: list(_novel(messages)) for part, messages in found.items()}


def traffic_of_a_player(service):
    """One who has a collection, a reward and an open seek."""
    sender = _Sender(service, player="p")
    sender.send({"type": "RegisterPlayer", "name": "名前"})
    reward = {"experience": 5, "cards": []}
    assert sender.send({"type": "SettleMatch", "match": "m", "game": "tiles", "reward": reward})[
        "ok"
    ]
    sender.send({"type": "SaveList", "game": "duel", "name": "Mine", "brings": {"deck": "4 x"}})
    sender.send({"type": "Seek", "game": "duel", "clock": {"move_seconds": 60}})
    assert not sender.send({"type": "Seek", "game": "nonsense"})["ok"]
    view = sender.send({"type": "Observe", "since": 0})["view"]
    assert view["seeks"]
    assert view["tiles"]["last_reward"]
    return {"envelope": sender.envelopes, "reply": sender.replies}


class _Sender:
    """Sends raw envelopes to one match or player, and keeps them and their replies."""

    def __init__(self, service, **address):
        self._service, self._address = service, address
        self.envelopes, self.replies = [], []

    def send(self, command, **fields):
        [owner] = self._address.values()
        name = f"{owner}-{len(self.envelopes)}"
        envelope = {"id": name, "reply_to": name, "command": command} | self._address | fields
        self._service.post(envelope, owner)
        self.envelopes.append(envelope)
        self.replies += self._service.replies(name)
        return self.replies[-1]


def _on_the_queue(service, game):
    sender, whims = _Sender(service, match=game), random.Random(0)
    send = sender.send
    clock = {"move_seconds": 600, "bank_seconds": 600}
    send({"type": "CreateMatch", "game": game, "seats": [{}, {}], "seed": "s", "clock": clock})
    for _ in range(MOVES):
        now = until(lambda: (n := service.client.observe(game)).status != "resolving" and n)
        if now.result:
            break
        asked = send({"type": "Observe"}, seat=now.waiting[0])
        send(whims.choice(asked["legal"]), seat=asked["seat"], expect=now.version, observe=True)
    send({"type": "Resign"}, seat=0)
    assert not send({"type": "Resign"}, seat=0)["ok"]
    send({"type": "Observe", "since": 0}, seat=1)
    feed = [each for each in service.bodies(service.keys_of(game).feed) if each["match"] == game]
    return {"envelope": sender.envelopes, "reply": sender.replies, "feed": feed}


def _in_golden_logs(game):
    found = {"command": [], "event": [], "view": [], "legal": []}
    for path in (ROOT / "tests/golden").glob(f"{game}-*.jsonl.gz"):
        header, *lines = gzip.decompress(path.read_bytes()).splitlines()
        match = opened(header, lines).match()
        for commit in map(match.codec.commit, lines):
            match.apply([commit])
            found["command"] += [commit.command] * (commit.seat is not None)
            for viewer in (None, *range(len(match.lifecycle.places))):
                found["event"] += seen(commit.events, viewer)
            if commit.waiting and commit.version % 5 == 0:
                found["view"] += [match.view(None), match.view(commit.waiting[0])]
                found["legal"] += match.ask(commit.waiting[0])[1]
    return json.loads(msgspec.json.encode(found))


def _novel(messages):
    known = set()
    for message in messages:
        if not (shape := set(_leaves(message, ()))) <= known:
            known |= shape
            yield message


def _leaves(value, path):
    yield path, type(value)
    if isinstance(value, dict):
        path += (str(value.get("type")),)
        for key, item in value.items():
            yield from _leaves(item, (*path, key))
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, path)
