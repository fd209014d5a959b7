"""Games that exist only for tests."""

import importlib.util
import sys
from pathlib import Path

from turnlog import catalog

ROOT = Path(__file__).parents[2]
SHIPPED = ("tiles", "shields", "duel", "clans", "hexwar")


def example(name, path):
    """Import one of the examples, which are not on the path."""
    spec = importlib.util.spec_from_file_location(name, ROOT / "examples" / path)
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


liars = example("turnlog_liars", "liars/turnlog_liars/__init__.py")


def install(monkeypatch, game):
    """Register a game in this process, for one test."""
    monkeypatch.setitem(catalog.games(), game.name, game)


def installed_elsewhere(folder, target):
    """Variables under which a child process finds `liars` by entry point."""
    record = folder / "liars-1.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Name: liars\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[turnlog.games]\nliars = {target}\n")
    return {"PYTHONPATH": f"{folder}:{ROOT}"}


Liars = liars.Liars


class HarsherTurn(liars.Turn):
    def options(self, state, seat):
        return [each for each in super().options(state, seat) if getattr(each, "face", 0) != 1]


class Revised(Liars):
    """A second rules version, kept beside the first: nobody may bid on ones."""

    rules = (1, 2)
    harsher = HarsherTurn()

    class State(liars.State):
        rules: int = 1

    state_type = State

    def initial(self, setup):
        return self.State([3, 3], [[], []], rules=setup.rules)

    def step(self, state):
        step = super().step(state)
        return self.harsher if step is liars.TURN and state.rules >= 2 else step


class FragileTurn(liars.Turn):
    def answer(self, table, seat, command):
        super().answer(table, seat, command)
        if command == liars.Bid(1, 6):
            raise KeyError(f"hidden {table.state.cups}")


class Fragile(Liars):
    """One of its rules raises, after it has changed the state."""

    turn = FragileTurn()

    def step(self, state):
        step = super().step(state)
        return self.turn if step is liars.TURN else step
