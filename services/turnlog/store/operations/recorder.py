"""The recorder, which copies to the archive what changes in Redis.

It copies the logs of resting aggregates, each aggregate's latest change, the results and the keys.
Any number of processes may record at once: each page is stored once, together with its checkpoint.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import msgspec

from turnlog.errors import TurnlogError
from turnlog.runtime.faults import report
from turnlog.store.archive.changes import LatestChange, Recording
from turnlog.store.archive.logs import Copy, Tip
from turnlog.store.archive.results import Result
from turnlog.store.logs.changes import Changed
from turnlog.store.logs.event_store import pack_in
from turnlog.store.server.scripts import Transaction
from turnlog.store.store import Store
from turnlog_domain.aggregates.streams import address_of
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.matches.messages import MatchResult, result_of

PAGE = 200
PARTITIONS_AT_ONCE = 8
"""Their pages share each round trip, and one transaction."""
MAX_LINES = 50_000
"""Once a transaction has this many commits, each further page ends after its first log."""
RESULTS_PAGE = 500

_result = msgspec.json.Decoder(MatchResult).decode


class Recorder:
    def __init__(self, store: Store, *, renumber: bool = True) -> None:
        """Without `renumber`, each change keeps the number that it has in Redis."""
        self._store = store
        self._database = store.database
        self._archive = store.archive
        self._renumber = renumber
        self._keys: list[bytes | None] = []

    def record(self, partitions: Iterable[int]) -> bool:
        """Copy a page of each partition's changes, and say whether there may be more."""
        reached, numbers = self._archive.link.recorded(), list(partitions)
        is_behind = False
        for start in range(0, len(numbers), PARTITIONS_AT_ONCE):
            some = numbers[start : start + PARTITIONS_AT_ONCE]
            is_behind |= self._record({number: reached.get(number, 0) for number in some})
        return is_behind

    def _record(self, after: Mapping[int, int]) -> bool:
        found = zip(after, self._store.changes.after(after, PAGE), strict=True)
        if not (pages := {number: page for number, page in found if page}):
            return False
        self.copy_keys()
        recording = self._read({number: after[number] for number in pages}, pages)
        if not (self._note(recording) and self._archive.changes.record(recording, self._renumber)):
            return True
        return any(len(p) >= PAGE or recording.upto[n] < p[-1].sequence for n, p in pages.items())

    def catch_up(self, partitions: Iterable[int] | None = None) -> None:
        """Copy all the changes that there are now."""
        goals = self._store.changes.last()
        behind = list(self._store.partitions if partitions is None else partitions)
        while behind and self.record(behind):
            reached = self._archive.link.recorded()
            behind = [number for number in behind if reached.get(number, 0) < goals[number]]

    def copy_results(self) -> bool:
        """Copy a page of the results stream, and say whether there may be more."""
        results = self._archive.results
        if not (entries := self._store.results.after(results.copied(), RESULTS_PAGE)):
            return False
        offered = [_result_in(entry.id.decode(), entry.body or b"") for entry in entries]
        # Logs go first, so that the archive knows of no ending that it could not give back.
        known = self._archive.logs.tips([each.match for each in offered])
        self.catch_up({self._store.partition_of(r.match) for r in offered if r.match not in known})
        self._store.replication.confirm(self._store.partitions)
        results.add(offered, offered[-1].entry)
        return len(entries) == RESULTS_PAGE

    def copy_all_results(self) -> None:
        while self.copy_results():
            pass

    def complete_results(self, ended: Sequence[str], not_before: int = 0) -> None:
        """Give each of these ended matches a result: the stream's, or else one from its log."""
        results = self._archive.results
        if lacking := sorted(set(ended) - results.of(ended).keys()):
            self.copy_all_results()
            known = results.of(lacking)
            logs = (self._store.events.log(match) for match in lacking if match not in known)
            if made := [result_of(log.bare_match()) for log in logs]:
                entries = ((each, f"{max(each.at, not_before)}-0") for each in made)
                results.add([Result(r.match, id, msgspec.json.encode(r)) for r, id in entries])

    def copy_keys(self) -> None:
        """Copy the public keys, the gateway's key and the operator's packs, if any has changed."""
        keys, logs = self._database.keys, self._archive.logs
        reads = [
            ("HGET", keys.meta, "public_keys"),
            ("GET", keys.gateway("key")),
            ("GET", keys.packs_changed),
            ("HGET", keys.archive, "installation"),
        ]
        if (found := self._database.ask_all(reads)) != self._keys:
            public, gateway, *_ = found
            facts = {
                f"pack/{n.decode()}": p for n, p in self._database.redis.hgetall(keys.packs).items()
            }
            facts |= {
                f"public key/{key}": b"" for key in (public or b"").decode().split(",") if key
            }
            facts |= {"gateway key": gateway} if gateway else {}
            logs.set_facts(facts | {"partitions": b"%d" % len(self._store.partitions)})
            self._keys = found

    def _read(self, after: Mapping[int, int], pages: Mapping[int, Sequence[Changed]]) -> Recording:
        streams = {each.name: each.name.removeprefix("void/") for each in chain(*pages.values())}
        standings = self._store.changes.standings(list(streams.values()))
        resting = [stream for stream, each in standings.items() if each.is_resting]
        archived = dict.fromkeys(resting, Tip()) | self._archive.logs.tips(resting)
        changes, tips, lines, upto = [], dict[str, Tip](), 0, dict(after)
        for number, page in pages.items():
            for each in page:
                if lines > MAX_LINES and each.sequence > upto[number] > after[number]:
                    break
                tip, upto[number] = standings[stream := streams[each.name]].tip, each.sequence
                # Any other has changed again since the page was read, and so is in a later page.
                if tip.head and each.head in ("", tip.head):
                    kind, id = address_of(each.name)
                    kind = "" if kind == "match" else kind
                    changes.append(LatestChange(kind, id, each.sequence, tip.version, tip.head))
                    if stream in archived and tip != archived[stream]:
                        tips[stream] = tip
                        lines += tip.version - archived[stream].version
        copies = self._copies(tips, archived)
        return Recording(after, upto, changes, copies, self.packs_for(copies))

    def _copies(self, tips: Mapping[str, Tip], archived: Mapping[str, Tip]) -> list[Copy]:
        """What the archive lacks of each log. One that does not continue its copy is set aside."""
        spans = self._store.events.spans
        tails = spans({s: (archived[s].version, tip.version) for s, tip in tips.items()})
        headers = tails | spans({stream: (0, 0) for stream in tips if archived[stream].version})
        copies = []
        for stream, tip in tips.items():
            old, lines = archived[stream], tails[stream]
            try:
                if not (lines and headers[stream]) or (old.head and head_of(lines[0]) != old.head):
                    raise TurnlogError("its log in Redis does not continue the archive's copy")
                pack_in(stream, headers[stream][0])
            except (TurnlogError, ValueError) as error:
                self.set_aside(stream, error)
            else:
                copies.append(Copy(stream, tip, headers[stream][0], lines[1:]))
        return copies

    def set_aside(self, stream: str, error: Exception) -> bool:
        """A log that another process has archived meanwhile reads as empty, which is no fault."""
        if is_at_fault := self._store.changes.standings([stream])[stream].is_resting:
            self._store.set_aside.add("archive", stream, report("archive", stream, error))
        return is_at_fault

    def packs_for(self, copies: Sequence[Copy]) -> dict[str, bytes]:
        """The packs that these logs need, and that the archive lacks."""
        users = {pack_in(each.stream, each.header): each.stream for each in copies}
        lacking = self._archive.logs.lacking_packs(filter(None, users))
        sources = {digest: self._store.packs.of_match(users[digest], digest) for digest in lacking}
        return {digest: source for digest, source in sources.items() if source}

    def _note(self, recording: Recording) -> bool:
        """Note in Redis, safely, how far the archive is about to have it: see `Link.compare`."""
        states = {number: self._database.partitions[number].state for number in recording.after}
        reads, notes = [("HGET", state, "recording") for state in states.values()], []
        for number, noted in zip(states, self._database.ask_all(reads), strict=True):
            if int(noted or 0) < recording.after[number]:
                self._archive.link.compare(recording.after)
                return False
            (note := Transaction()).require(noted or "", "HGET", states[number], "recording")
            upto = max(int(noted or 0), recording.upto[number])
            note.write("HSET", states[number], "recording", upto)
            notes.append(note.call())
        if any(self._database.run_all(notes)):
            return False
        self._store.replication.confirm(states)
        # A failover since the pages were read would have taken the notes with it.
        kept = zip(states, self._database.ask_all(reads), strict=True)
        return all(int(noted or 0) >= recording.upto[number] for number, noted in kept)


def _result_in(entry: str, body: bytes) -> Result:
    try:
        return Result(_result(body).match, entry, body)
    except ValueError:
        return Result(f"entry {entry}", entry, body, is_listed=False)
