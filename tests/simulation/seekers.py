"""Simulated players who seek opponents, renew and cancel at bad moments, and may never sit down."""

from collections import Counter

import msgspec

from turnlog.host.loader import Loader
from turnlog_domain.players.aggregate import Player, stream_of
from turnlog_domain.players.collecting import reward_for

NAMES = "abcdef"
REST_MS = 4000
"""Long enough for a player to leave Redis."""
SEEK = {"game": "tiles", "options": {"abilities": False}}


class Seeker:
    """It has one request open at a time, like a table."""

    watched = False

    def __init__(self, players, player):
        self.players, self.player, self.random = players, player, players.world.random
        self.name = stream_of(player)
        self.send(type="RegisterPlayer", name=player.upper())
        self.opening = self.request

    def start_again(self):
        self.request, self.send_at = self.opening, 0
        self.players.outdated.discard(self.opening["id"])

    def send(self, wait=0, **command):
        self.request = self.players.envelope({"player": self.player}, command)
        self.send_at = self.players.world.time + wait

    def hear(self, reply):
        """Returns whether it goes on."""
        view = msgspec.json.decode(reply.view)
        for match in view["matches"]:
            self.players.adopt(match)
        if not self.players.wanted and not (view["seeks"] or view["matches"]):
            return False
        if view["seeks"] and (not self.players.wanted or self.random.random() < 0.3):
            self.send(type="CancelSeek", game="tiles")
        elif view["seeks"] and self.random.random() < 0.3:
            self.send(type="Seek", renew=True, **SEEK)
        elif self.players.wanted and not (view["seeks"] or view["matches"]):
            self.send(self.random.choice([0, REST_MS]), type="Seek", **SEEK)
        else:
            self.send(self.random.choice([100, 1000]), type="Observe")
        return True


def check_pairing_and_rewards(store, logs, shaken):
    """Returns each player's commits. Nothing is asked of a pairing that a loss has cut in two."""
    loader, commits, seats = Loader(store), {}, Counter()
    voids = store.events.voids(list(logs))
    earning = {
        id: log.match()
        for id, log in logs.items()
        if log.header["game"] == "tiles" and id not in voids
    }
    for id, match in earning.items():
        match.read(logs[id].commits)
    for name in NAMES:
        player = loader.sound(stream := stream_of(name)).state
        commits[stream] = list(map(Player.commit_in, store.events.whole(stream)[1:]))
        events = [event for commit in commits[stream] for event in commit.events]
        of_type = lambda kind, events=events: [e for e in events if type(e).__name__ == kind]  # noqa: E731
        claims = {each.seek: each.match for each in of_type("SeekClaimed")}
        assert len(claims) == len(of_type("SeekClaimed")), f"a seek of {name} was claimed twice"
        for closed in of_type("SeekClosed"):
            has_match = claims.get(closed.seek) in logs
            is_right = has_match == (closed.reason == "paired")
            assert is_right or {stream, claims.get(closed.seek)} & shaken, (
                f"{name} has a wrong {closed}"
            )
            seats[claims.get(closed.seek)] += has_match
        held = [each.claimed for each in player.seeks.values() if each.claimed]
        assert [*player.matches, *held] == [], f"{name} is stuck"
        sat = {id: match for id, match in earning.items() if name in match.lifecycle.players}
        earned = {id: reward_for(m, m.lifecycle.players.index(name)) for id, m in sat.items()}
        granted = {match: each.reward for match, each in player.rewards.items() if each}
        wrong = {m for m in (*granted, *earned) if granted.get(m) != (earned.get(m) or None)}
        assert not wrong - shaken, f"{name} has the wrong rewards for {wrong - shaken}"
        assert player.collections["tiles"].experience == sum(r.experience for r in granted.values())
    for match, log in logs.items():
        if match.startswith("paired-") and seats[match] != 2:
            parties = {match, *map(stream_of, log.bare_match().lifecycle.players)}
            assert parties & shaken, "a match was made without two seeks"
    return commits
