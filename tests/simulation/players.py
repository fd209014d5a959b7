"""Simulated senders. They retry as the docs say to, and keep all that they are told."""

import contextlib
import itertools

import msgspec
import redis
from msgspec import Raw

from tests.released.make import GAMES
from tests.simulation.organisers import Organiser
from tests.simulation.seekers import NAMES, Seeker
from turnlog.catalog import KINDS
from turnlog.host.handler import ARCHIVE_AWAY
from turnlog.roles.worker.serving import _BUSY
from turnlog_domain.aggregates.streams import stream_of
from turnlog_domain.players.seeking import BEING_PAIRED
from turnlog_domain.tournaments.fixtures import FIXTURE_PREFIX

RESEND_MS = 2000
TRY_AGAIN = (BEING_PAIRED.message, _BUSY.message)
AUDIENCES = ("spectator", "0", "1")
AMPLE_CLOCKS = ({"move_seconds": 15}, {"bank_seconds": 15, "increment_seconds": 5})
"""Seats answer at once, so only an outage could make one of these run out."""
SHORT_CLOCK = {"move_seconds": 2, "on_timeout": "default_move"}


class Told(msgspec.Struct, gc=False):
    """A reply or an update."""

    id: str | None
    ok: bool
    version: int
    match: str | None = None
    seat: int | None = None
    tournament: str | None = None
    head: str | None = None
    player: str | None = None
    status: str | None = None
    waiting: list[int] = []
    paused: bool = False
    result: dict | None = None
    error: dict | None = None
    events: Raw = Raw(b"[]")
    view: Raw = Raw(b"null")
    legal: list[Raw] = []

    @property
    def stream(self):
        return stream_in({kind: getattr(self, kind) for kind in KINDS})


told = msgspec.json.Decoder(Told).decode


def stream_in(request):
    return next(stream_of(kind, request[kind]) for kind in KINDS if request.get(kind))


class Table:
    """One match, played by both its seats, with one request open at a time."""

    def __init__(self, players, name, paired=False):
        self.players, self.name, self.random = players, name, players.world.random
        self.clock = None if paired else self.random.choice([None, SHORT_CLOCK, *AMPLE_CLOCKS])
        self.watched = self.random.random() < 0.2
        game = self.random.choice(list(GAMES))
        seats = [{"player": each} for each in self.random.sample(NAMES, 2)]
        self.moves_left = self.random.choice([5, 30, 120])
        setup = {"game": game, "seats": seats, "options": GAMES[game], "clock": self.clock}
        setup["pool"] = self.random.choice([None, "season"])
        self.to_join = [seat for seat in (0, 1) if self.random.random() < 0.9]
        players.coming[name] = tuple(self.to_join)
        self.send(None, **{"type": "Observe"} if paired else {"type": "CreateMatch", **setup})
        self.opening = self.request

    def start_again(self):
        """The match may have lost any of its commits, even the first."""
        self.request, self.send_at = self.opening, 0
        self.players.outdated.discard(self.opening["id"])

    def send(self, seat, expect=None, wait=0, **command):
        self.request = self.players.envelope(
            {"match": self.name, "seat": seat, "expect": expect}, command
        )
        self.send_at = self.players.world.time + wait

    def hear(self, reply):
        """Returns whether the match goes on."""
        luck = self.random.random()
        if reply.result:
            voids = luck < 0.1 and self.request["command"]["type"] != "VoidMatch"
            if voids:
                self.send(None, type="VoidMatch", reason="drawn")
            return voids
        if reply.status == "open" and self.to_join:
            self.send(self.to_join.pop(), type="JoinMatch")
        elif reply.status == "open":
            self.send(None, wait=5000, type="Observe")
        elif reply.paused:
            self.send(None, wait=self.random.choice([0, 0, 20_000]), type="ResumeMatch")
        elif luck < 0.01:
            self.send(None, type="PauseMatch")
        elif luck < 0.02 and self.clock:
            self.send(None, type="AddTime", to=0, seconds=1)
        elif luck < 0.023:
            self.send(None, type="AdjudicateMatch", ranks=[2, 1], reason="drawn")
        elif reply.legal and self.moves_left <= 0:
            self.send(reply.seat, type="Resign")
        elif reply.legal:
            self.moves_left -= 1
            dawdles = self.clock is SHORT_CLOCK and self.random.random() < 0.05
            move = msgspec.json.decode(self.random.choice(reply.legal))
            self.send(reply.seat, reply.version, 2500 * dawdles, **move)
        else:
            self.send(self.random.choice(reply.waiting or [None]), type="Observe")
        return True


class Players:
    def __init__(self, world, tables, organisers):
        self.world, self.wanted = world, tables
        self.requests, self.replies, self.updates = {}, [], []
        self.clocks, self._names = {}, (f"m{n}" for n in itertools.count())
        self.shaken, self.gone, self.outdated = set(), set(), set()
        """The streams that lost commits with Redis, those lost whole, and their old requests."""
        self._has_lost = False
        self.are_cut_off, self._report_at = False, 0
        """They stand for a gateway too. While that is away, they send nothing."""
        self._cursor, self._listener, self._epoch = b"0", None, None
        self.tables = {each.name: each for each in (Seeker(self, name) for name in NAMES)}
        self._every_table = dict(self.tables)
        self._organisers, self.tournaments, self.coming = organisers, [], {}
        """`coming` has the seats of each match whose players mean to sit down."""

    def start_again(self, shaken, gone):
        """Forget what was told of the streams that have lost commits, and take those up anew."""
        self._has_lost = True  # And the number of partitions may have changed with it.
        self.shaken |= shaken
        self.gone |= gone
        self.outdated |= {id for id, each in self.requests.items() if stream_in(each) in shaken}
        self.replies = [each for each in self.replies if each.stream not in shaken]
        for name in sorted(shaken & self._every_table.keys()):
            self.tables[name] = self._every_table[name]
            self.tables[name].start_again()
        for name in self.gone:
            self.tables.pop(name, None)
        self._listen()
        self.updates = [each for each in self.updates if each.stream not in shaken]

    def adopt(self, match, paired=True):
        if match not in self.clocks and match not in self.gone:
            self.tables[match] = self._every_table[match] = table = Table(self, match, paired)
            self.clocks[match] = table.clock
            self._subscribe([table])

    def envelope(self, whom, command):
        name = f"c{len(self.requests)}"
        envelope = {"id": name, "reply_to": "sim", "observe": True}
        self.requests[name] = envelope = envelope | whom | {"command": command}
        return envelope

    def post(self, messages):
        """A full server refuses them, and they are resent like any that go unanswered."""
        pipeline, ids = self.world.primary.redis.pipeline(transaction=False), {}
        for message in messages:
            stream = self.world.keys_of(stream_in(message)).commands
            ids[stream] = ids.get(stream) or self.world.next_id(stream)
            pipeline.xadd(stream, {"body": msgspec.json.encode(message)}, ids[stream])
        return pipeline.execute(raise_on_error=False)

    def repeat_something(self):
        current = [each for id, each in self.requests.items() if id not in self.outdated]
        for request in self.world.random.sample(current, min(5, len(current))):
            timer = self.world.random.choice(["effect", "clock", "idle"])
            self.post([request, {"timer": timer, "match": request.get("match", "m0")}])

    def step(self):
        self._listen()
        self._read_replies()
        if self.are_cut_off:
            return
        self._report_in()
        running = sum(isinstance(each, Organiser) for each in self.tables.values())
        if self.wanted and running < self._organisers:
            self.tournaments.append(id := f"t{len(self.tournaments)}")
            organiser = Organiser(self, id)
            self.tables[organiser.name] = self._every_table[organiser.name] = organiser
        while self.wanted and len(self.tables) < self.wanted + len(NAMES):
            self.adopt(next(self._names), paired=False)
        due = [table for table in self.tables.values() if table.send_at <= self.world.time]
        for table in due:
            table.send_at = self.world.time + RESEND_MS
        self.post(table.request for table in due)

    def _report_in(self):
        world = self.world
        if world.time >= self._report_at and not world.is_stopped:
            self._report_at = world.time + 1000
            now = world.primary.redis.hget(world.keys.meta, "time") or ""
            with contextlib.suppress(redis.ResponseError):  # The server is full.
                world.primary.redis.set(world.keys.gateway_seen, now)

    def _read_replies(self):
        stream = self.world.keys.replies("sim")
        for entry, fields in self.world.primary.redis.xrange(stream, b"(" + self._cursor):
            self._cursor, reply = entry, told(fields[b"body"])
            outcome = reply.ok or reply.error["code"]
            self.world.note(f"{reply.stream} {reply.id} {outcome} {reply.version} {reply.head}")
            is_moot = self.world.is_lost or reply.id in self.outdated or reply.stream in self.gone
            if is_moot or self._must_wait(reply):
                continue
            is_derived = reply.stream.startswith(("paired-", FIXTURE_PREFIX))
            if outcome == "unknown_match" and is_derived and self._has_lost:
                self.tables.pop(reply.match, None)  # Its pairing may yet be carried out again.
                self.clocks.pop(reply.match, None)
                continue
            expected = outcome in (True, "stale", "match_over")
            self.world.require(expected, f"a sender was told {reply.error}")
            table = self.tables.get(reply.stream)
            if table and table.request["id"] == reply.id and not table.hear(reply):
                del self.tables[table.name]
            self.replies.append(compact(reply))

    def _must_wait(self, reply):
        message = reply.error and reply.error["message"]
        if message == ARCHIVE_AWAY.message:
            is_move = self.requests[reply.id].get("expect") is not None
            has_ended = is_move and self.world.store.archive.logs.tips([reply.stream])
            self.world.require(has_ended or not is_move, "a move was refused for the archive")
            return self.world.turned_away_at
        is_misdirected = message and reply.error["code"] == "wrong_partition"
        return self._has_lost if is_misdirected else message in TRY_AGAIN

    def _listen(self):
        if self._epoch != self.world.epoch:
            self.close()
            self._epoch = self.world.epoch
            self._listener = redis.Connection(**self.world.primary.redis.get_connection_kwargs())
            self._listener.send_command("SSUBSCRIBE", "nothing")
            self._subscribe(self.tables.values())
            # The new server may not have the last replies, so go on from whatever is its newest.
            newest = self.world.primary.redis.xrevrange(self.world.keys.replies("sim"), count=1)
            self._cursor = newest[0][0] if newest else b"0"
        self._drain()

    def _subscribe(self, tables):
        for name in (table.name for table in tables if table.watched):
            channels = (self.world.keys_of(name).updates(each, name) for each in AUDIENCES)
            self._listener.send_command("SSUBSCRIBE", *channels)
            self._drain()

    def _drain(self):
        self._listener.send_command("PING")
        while (message := self._listener.read_response())[0] != b"pong":
            if message[0] == b"smessage":
                update, audience = told(message[2]), message[1].decode().split(":")[3]
                update.seat = None if audience == "spectator" else int(audience)
                self.updates.append(compact(update))

    def close(self):
        if self._listener:
            self._listener.disconnect()


def compact(message):
    """Keep only what the checks need of it."""
    message.view = None if bytes(message.view) == b"null" else hash(bytes(message.view))
    message.events, message.legal = message.events.copy(), []
    return message
