"""Finding the matches in which a bot is awaited, and seeing that each has a player."""

from collections.abc import Sequence
from concurrent.futures import Future
from random import Random

from turnlog import catalog
from turnlog.errors import UnsupportedError
from turnlog.roles.bots.players import Briefing, Players
from turnlog.roles.role import Loop, Role, Wait
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.faults import report
from turnlog.runtime.settings import Settings
from turnlog.store.errors import is_items_fault
from turnlog.store.store import Store
from turnlog_domain.kernel.match.aggregate import creation_in
from turnlog_domain.kernel.match.seating import lay

POLL_SECONDS = 0.5
RETRY_SECONDS = 5.0
MAX_MATCHES = 2000
"""How many matches one process follows at once."""
MAX_WITHOUT_PEOPLE = 1000
"""How many followed matches may have only bots, so that a person's match always has room."""


class Bots(Role):
    name = "bots"

    def __init__(
        self, store: Store, clock: ServerClock, random: Random, settings: Settings
    ) -> None:
        super().__init__(store, clock, random, settings)
        self._wakeup = store.bot_turns.wakeup()
        self._players = Players(store.url, store.namespace, random)
        self._playing: dict[str, tuple[str, Future[None]]] = {}
        """For each match, the lease under which its player was started, and the player's work."""
        self._without_people: set[str] = set()
        self._not_before: dict[str, float] = {}
        self._poll_at = 0.0

    def loops(self) -> Sequence[Loop]:
        return [self.dispatch]

    def dispatch(self) -> Wait:
        held, now = self.held, self.clock.elapsed()
        partitions = self._wakeup.take() & held.keys()
        if now >= self._poll_at:
            partitions, self._poll_at = set(held), now + POLL_SECONDS
            self._not_before = {match: at for match, at in self._not_before.items() if at > now}
            self._review()
        for number in partitions:
            for match in self.store.bot_turns.some(number):
                busy = match in self._playing or match in self._not_before
                if not busy and len(self._playing) < MAX_MATCHES:
                    self._start(match, held[number])
        return Wait(self._poll_at - self.clock.elapsed(), self._wakeup.wait)

    def close(self) -> None:
        self._players.close()
        self._wakeup.close()
        super().close()

    def _start(self, match: str, lease: str) -> None:
        try:
            briefing = self._brief(match)
            if not briefing.people:
                if len(self._without_people) >= MAX_WITHOUT_PEOPLE:
                    self._not_before[match] = self.clock.elapsed() + RETRY_SECONDS
                    return
                self._without_people.add(match)
            self._playing[match] = lease, self._players.play(match, briefing)
        except Exception as error:
            self._fail(match, error)

    def _review(self) -> None:
        """Forget the players that have finished, and stop those whose partition has gone."""
        for match, (lease, work) in list(self._playing.items()):
            if work.done():
                del self._playing[match]
                if isinstance(error := work.exception(), Exception):
                    self._fail(match, error)
            elif self.held.get(self.store.partition_of(match)) != lease:
                del self._playing[match]
                work.cancel()
        self._without_people &= self._playing.keys()

    def _fail(self, match: str, error: Exception) -> None:
        if isinstance(error, TimeoutError):  # No worker answered. The next poll tries again.
            return
        self._not_before[match] = self.clock.elapsed() + RETRY_SECONDS
        if not is_items_fault(error):
            raise error
        self.store.set_aside.add(self.name, match, report(self.name, match, error))

    def _brief(self, match: str) -> Briefing:
        created = creation_in(self.store.events.lines(match, 1, 1)[0])
        try:
            game = catalog.game_named(created.game, created.rules)
        except UnsupportedError:
            need = catalog.capability(created.game, created.rules)
            self.share.hand_over(self.store.partition_of(match), need)
            raise
        content = catalog.stored_pack(game, self.store.packs.of_match(match, created.pack))
        setup = lay(game, content, created.options, len(created.seats), created.rules)
        return Briefing(game, setup, created, self.store.origins.of(match))
