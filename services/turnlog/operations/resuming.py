"""The last step of a recovery: each aggregate says what it had left to do, whatever its kind."""

from collections.abc import Sequence

from turnlog.host.loader import Loader
from turnlog.protocol.envelopes import envelope_for
from turnlog.runtime.settings import Settings
from turnlog.store.errors import is_items_fault
from turnlog.store.operations.paging import pages
from turnlog.store.operations.restoring import Restoring
from turnlog.store.store import Store
from turnlog_domain.aggregates import Aggregate, Send
from turnlog_domain.kernel.log.records import head_of


class Resuming:
    """It is also the `Recovery` that aggregates ask. The archive must have all that Redis has."""

    def __init__(self, store: Store, settings: Settings, since: int) -> None:
        self._store = store
        self._loader = Loader(store, settings)
        self.since = since

    def resume(self, stream: str) -> None:
        store = self._store
        try:
            aggregate = self._skim(stream)
            asked = list(aggregate.resume(self))
        except Exception as error:
            if not is_items_fault(error):
                raise
            return  # A damaged log is set aside by the role that next meets it.
        now = store.clock.now()
        rests_from, timer = aggregate.rests_from(now), aggregate.timer()
        if rests_from is not None and rests_from > now:
            store.resting.bring_back(stream)
            store.resting.put_off(stream, rests_from)
        Restoring(store).carry_out(stream, [each for each in asked if not isinstance(each, Send)])
        bodies = [(stream, envelope_for(stream, timer=timer.kind))] if timer else []
        for to, id, command in (each for each in asked if isinstance(each, Send)):
            bodies.append((to, envelope_for(to, id=id, command=command, actor="recover")))
        store.commands.submit(bodies)

    def heads(self, streams: Sequence[str]) -> dict[str, str]:
        found = {}
        for page in pages(streams):
            archived = self._store.archive.logs.tips(page)
            for stream, standing in self._store.changes.standings(page).items():
                if head := standing.tip.head or archived.get(stream, standing.tip).head:
                    found[stream] = head
        return found

    def with_results(self, matches: Sequence[str]) -> set[str]:
        return {each for page in pages(matches) for each in self._store.archive.results.of(page)}

    def is_being_paired(self, match: str) -> bool:
        return self._store.players.pairing(match) is not None

    def _skim(self, stream: str) -> Aggregate:
        """Salvaging runs no game's rules, and so is far quicker, for a kind that can do it."""
        aggregate, events = self._loader.blank(stream), self._store.events
        header, *lines = events.whole(stream)
        aggregate.salvage(header, lines, head_of(lines[-1]))
        if not aggregate.version:
            return self._loader.sound(stream)
        aggregate.take_note(events.notes([stream]).get(stream))
        return aggregate
