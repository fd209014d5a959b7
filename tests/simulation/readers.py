"""Simulated readers. They ask the query side about matches, and never ask the same thing again."""

from collections import Counter

import msgspec

from turnlog_domain.kernel.match.aggregate import seen

KINDS = ("GetView", "GetEvents", "ListMatches", "Observe", "Observe")
CHANCE = 0.3
PATIENCE_MS = 5000


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def rows_in(query, reply):
    data = reply.get("data", reply)
    return data.get("changes") or data.get("matches") or [query] * ("match" in query)


class Readers:
    def __init__(self, world, players):
        self.world, self.players, self.random = world, players, world.random
        self.asked, self.answers, self.owed, self._read = {}, [], set(), set()
        self.heads, self._cursor, self._page, self._page_due = {}, None, None, 0
        self._is_curious, self._is_level = True, False
        self._asked_at, self._forgotten = {}, set()

    def start_again(self, shaken):
        """Nothing that was asked is owed, and what was said of lost commits no longer counts."""
        self._forgotten, self.owed = set(self.asked), set()
        self.answers = [
            (query, reply, body)
            for query, reply, body in self.answers
            if not shaken & {row["match"] for row in rows_in(query, reply)}
        ]

    def step(self):
        self._hear()
        if self._is_curious and self.players.replies and self.random.random() < CHANCE:
            self._ask_about(self.random.choice(self.players.replies))
        if self.world.time >= self._page_due:
            self._page = self._ask(type="ListChanges", cursor=self._cursor, limit=8)
            self._page_due = self.world.time + PATIENCE_MS

    def catch_up(self, deadline):
        """Wait for every answer, and for the end of the changes."""
        self._is_curious, self._is_level, self._page_due = False, False, 0
        while self.owed or not self._is_level:
            assert self.world.time < deadline, f"these were never answered: {sorted(self.owed)}"
            self.world.step()

    def _ask_about(self, told):
        """Any match that a sender has heard of: by now it may have ended, or been archived."""
        if not (told.match and told.ok):
            return
        kind, seat = self.random.choice(KINDS), self.random.choice([None, 0, 1])
        since = self.random.choice([0, self.random.randint(0, told.version)])
        fields = {
            "GetView": {"match": told.match, "seat": seat},
            "GetEvents": {"match": told.match, "since": since},
            "ListMatches": {"limit": 5},
            "Observe": {"match": told.match, "seat": seat, "since": since},
        }
        self._ask(type=kind, **fields[kind])

    def _ask(self, **query):
        world, name = self.world, f"q{len(self.asked)}"
        self._asked_at[name] = world.time
        self.asked[name], envelope = query, {"id": name, "reply_to": "readers"}
        if query["type"] == "Observe":
            command = {"type": "Observe", "since": query["since"]}
            envelope |= {"match": query["match"], "seat": query["seat"], "command": command}
            [taken] = self.players.post([envelope])
        else:
            body = {"body": msgspec.json.encode(envelope | {"query": query})}
            pipeline = world.primary.redis.pipeline(transaction=False)
            [taken] = pipeline.xadd(world.keys.queries, body).execute(raise_on_error=False)
        # A full server refuses it, and a primary that is cut off takes it to its grave.
        if isinstance(taken, bytes) and (world.replicating or not world.replica):
            self.owed.add(name)
        return name

    def _hear(self):
        server, stream = self.world.primary.redis, self.world.keys.replies("readers")
        for entry, fields in server.xrange(stream):
            server.xdel(stream, entry)
            if entry not in self._read:  # A failover can bring back one that we deleted.
                self._read.add(entry)
                self._take(fields[b"body"])

    def _take(self, body):
        reply = msgspec.json.decode(body)
        query = self.asked[reply["id"]]
        self.world.note(f"{reply['id']} {query['type']} {reply['ok']}")
        self.owed.discard(reply["id"])
        if self.world.is_lost or reply["id"] in self._forgotten:
            return
        if not reply["ok"]:
            was_away = self.world.turned_away_at >= self._asked_at[reply["id"]]
            is_excused = was_away and reply["error"]["code"] == "internal"
            assert is_excused, f"{query} was refused: {reply['error']}"
            return
        self.answers.append((query, reply, body))
        if reply["id"] == self._page:
            changes, self._cursor = reply["data"]["changes"], reply["data"]["next"]
            self.heads.update((each["match"], each["head"]) for each in changes)
            self._page, self._is_level = None, self._is_level or self._cursor == query["cursor"]
            self._page_due = self.world.time + 1000 * (not changes)


def check_answers(readers, logs):
    """Each answer is what its viewer may see of a log, at the version that the answer names."""
    for name, count in Counter(reply["id"] for _, reply, _ in readers.answers).items():
        assert count <= 1 + readers.world.reclaimed[name], f"{name} was answered {count} times"
    pasts = {name: Past(log) for name, log in logs.items()}
    last = {name: past.heads[-1] for name, past in pasts.items()}
    heads = {name: head for name, head in readers.heads.items() if name not in readers.players.gone}
    assert heads == last, "a change was skipped"
    for query, reply, body in readers.answers:
        data, seat = reply.get("data", reply), query.get("seat")
        for row in rows_in(query, reply):
            assert row["match"] in pasts, f"{query} showed a match that was lost"
            past, version = pasts[row["match"]], row.get("version") or data.get("version")
            version = version or data["until"]
            assert version <= len(past.commits), f"{query} showed a commit that was lost"
            head = row.get("head") or data.get("head")
            assert head in (None, past.heads[version - 1]), f"{query} showed a commit that was lost"
            ended = version == len(past.commits)
            assert ended or past.secret not in body, f"{query} leaked a secret"
            if query["type"] == "ListMatches":
                assert (row["game"], bool(row["result"])) == (past.game, ended), f"wrong: {row}"
            if "since" in query:
                allowed = past.events(query["since"], version, seat)
                assert data["events"] == allowed, f"{query} was answered with the wrong events"
            if "seat" in query:
                past.views.append((version, seat, data["view"]))
    for past in pasts.values():
        past.check_views()


class Past:
    """A match's log, and the views of it that readers were given."""

    def __init__(self, log):
        self.match, self.game, self.views = log.match(), log.header["game"], []
        self.commits = list(map(self.match.codec.commit, log.commits))
        self.heads = [each.head for each in self.commits]
        self.secret = log.header["secret"].encode()

    def events(self, after, upto, seat):
        return [
            event | {"version": commit.version}
            for commit in self.commits[after:upto]
            for event in plain(seen(commit.events, seat))
        ]

    def check_views(self):
        for version, seat, view in sorted(self.views, key=lambda each: each[0]):
            self.match.apply(self.commits[self.match.lifecycle.version : version])
            assert view == plain(self.match.view(seat)), f"seat {seat} was given the wrong view"
