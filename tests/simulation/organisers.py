"""A simulated back end that runs tournaments, and the promises that tournaments make."""

import io
from itertools import chain

import msgspec

from tests.simulation.seekers import NAMES, SEEK
from turnlog.host.loader import Loader
from turnlog.tools.tournament_file import audit_export, export_lines
from turnlog_domain.tournaments.aggregate import Tournament, stream_of
from turnlog_domain.tournaments.fixtures import FIXTURE_PREFIX, LOST

FORMATS = ({"format": "swiss", "rounds": 2}, {"format": "round_robin"}, {"format": "knockout"})
PATIENCE_MS = 90_000
"""For a round whose matches have all ended. No fault lasts so long."""


class Organiser:
    """It has one request open at a time, like a table."""

    watched = False

    def __init__(self, players, id):
        self.players, self.id, self.random = players, id, players.world.random
        self.name, self.entrants = stream_of(id), self.random.sample(NAMES, 3)
        terms = SEEK | self.random.choice(FORMATS) | {"best_of": self.random.choice([1, 1, 2])}
        self.send(type="CreateTournament", **terms)
        self.opening, self.busy_at = self.request, players.world.time

    def start_again(self):
        self.request, self.send_at = self.opening, 0
        self.players.outdated.discard(self.opening["id"])

    def send(self, wait=0, **command):
        self.request = self.players.envelope({"tournament": self.id}, command)
        self.send_at = self.players.world.time + wait

    def hear(self, reply):
        """Returns whether it goes on."""
        view, world = msgspec.json.decode(reply.view), self.players.world
        matches = [m for each in chain(view["pairings"], *view["earlier"]) for m in each["matches"]]
        for match in matches:
            self.players.adopt(match)
        if self.players.tables.keys() & matches or view["status"] == "open" or view["paused"]:
            self.busy_at = world.time
        since = max(self.busy_at, world.started_at)
        world.require(world.time < since + PATIENCE_MS, f"{self.name} has stalled")
        entered = [each["player"] for each in view["standings"]]
        if view["status"] == "finished" and not any(each["playing"] for each in view["pairings"]):
            return False
        if view["status"] == "open" and (late := [p for p in self.entrants if p not in entered]):
            self.send(type="EnterTournament", player=late[0])
        elif view["status"] == "open":
            self.send(type="StartTournament")
        elif view["paused"]:
            self.send(2000, type="ResumeTournament")
        else:
            self.send(500, type="PauseTournament" if self.random.random() < 0.02 else "Observe")
        return True


def check_tournaments(store, logs, players):
    """Returns each tournament's commits."""
    commits, known = {}, set()
    for id in players.tournaments:
        tournament = Loader(store).sound(stream := stream_of(id)).state
        commits[stream] = list(map(Tournament.commit_in, store.events.whole(stream)[1:]))
        text = io.StringIO(b"\n".join(export_lines(store, id)).decode())
        verdict = audit_export(text, (), store.seal_keys.public())
        assert verdict.proof == "seal", f"{stream}: {verdict.message}"
        known |= tournament.slots.keys()
        voids = store.events.voids(list(tournament.slots))
        for match in tournament.slots.keys() - tournament.logged():
            assert match in players.shaken, f"{match} was taken to be lost"
            is_replaced = tournament.fixture(match).report == LOST
            assert not (is_replaced and match in logs), f"{match} was replaced, and so doubled"
        for match in tournament.slots.keys() - players.shaken:
            fixture = tournament.fixture(match)
            assert fixture.report.voided == (match in voids), f"the void of {match} was lost"
            coming = players.coming.get(match, ())
            is_excused = players.shaken or players.world.turned_away_at >= fixture.opened
            assert is_excused or not any(fixture.report.absent[seat] for seat in coming), (
                f"a player forfeited {match} for an outage"
            )
    made = {match for match in logs if match.startswith(FIXTURE_PREFIX)}
    for match in made - known:  # Only a round that was lost can be paired in another way.
        stream = stream_of(logs[match].bare_match().lifecycle.labels["tournament"])
        assert stream in players.shaken, f"these matches were doubled: {made - known}"
    return commits
