"""The matchmaker's loops."""

from collections.abc import Sequence
from random import Random

from turnlog.roles.matchmaker.pairer import Pairer
from turnlog.roles.matchmaker.process_manager import ProcessManager
from turnlog.roles.matchmaker.processes import Processes
from turnlog.roles.matchmaker.tournaments import TournamentProcesses
from turnlog.roles.role import Loop, Role
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.settings import Settings
from turnlog.store.store import Store


class Matchmaker(Role):
    name = "matchmaker"

    def __init__(
        self, store: Store, clock: ServerClock, random: Random, settings: Settings
    ) -> None:
        super().__init__(store, clock, random, settings)
        processes = Processes(store, settings)
        self._pairer = Pairer(self)
        self._pairing = ProcessManager(self, "pairing", processes.start)
        self._settling = ProcessManager(self, "settling", processes.start)
        self._tournaments = ProcessManager(self, "tournaments", TournamentProcesses(store).start)

    def loops(self) -> Sequence[Loop]:
        return [self._pairer.turn, self._pairing.turn]

    def errands(self) -> Sequence[Loop]:
        return [self._settling.turn, self._tournaments.turn]
