"""A seek's life, and the quota on a player's writes."""

import pytest

from tests.support.tiles import GAME, LIBRARY
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.match.commands import Clock
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.kernel.match.guests import GUEST_PREFIX
from turnlog_domain.players import commands as c
from turnlog_domain.players import decider, quota, seeking
from turnlog_domain.players.aggregate import Player
from turnlog_domain.players.hosted import HostedPlayer
from turnlog_domain.players.notes import Notes, notes_in

mark = HostedPlayer("p", LIBRARY).mark
SEEK, RENEW, CANCEL = c.Seek("tiles"), c.Seek("tiles", renew=True), c.CancelSeek("tiles")
MATCH, DAY = "paired-1", 24 * 3600
CLAIM, CONFIRM = c.ClaimSeek(1, MATCH), c.ConfirmSeek(MATCH)


class Someone:
    def __init__(self, *commands, id="p"):
        self.player, self.notes = Player(id), Notes()
        for command in commands:
            assert isinstance(self.send(command), list)

    def send(self, command, now=0, id="c"):
        """Gives the code of the refusal, or else the events' types and reasons."""
        decision = decider.decide(self.player, self.notes, command, now, LIBRARY)
        if isinstance(decision, Refusal):
            return decision.code
        if decision.events:
            self.player.commit(
                Submission(id, None, command, at=now), mark(command), decision.events
            )
        self.notes = notes_in(decision.notes.stored())
        return [getattr(each, "reason", type(each).__name__) for each in decision.events]

    @property
    def waiting(self):
        return decider.waiting(self.player, self.notes, LIBRARY)


STATES = {
    "none": [],
    "waiting": [SEEK],
    "claimed": [SEEK, CLAIM],
    "paired": [SEEK, CLAIM, CONFIRM],
    "released": [SEEK, CLAIM, c.ReleaseSeek(MATCH, True)],
}
OPENED, STALE = ["SeekOpened"], "stale"
OUTCOMES = [
    (SEEK, [OPENED, [], [], OPENED, []]),
    (RENEW, [STALE, [], [], STALE, []]),
    (CANCEL, [STALE, ["cancelled"], seeking.BEING_PAIRED.code, STALE, ["cancelled"]]),
    (CLAIM, [STALE, ["SeekClaimed"], STALE, STALE, STALE]),
    (CONFIRM, [STALE, STALE, ["paired", "MatchFound"], STALE, STALE]),
    (c.ReleaseSeek(MATCH, True), [STALE, STALE, ["released", *OPENED], ["MatchLeft"], STALE]),
    (c.ReleaseSeek(MATCH, False), [STALE, STALE, ["released"], ["MatchLeft"], STALE]),
    (c.SettleMatch(MATCH, "tiles"), [[], [], ["paired"], ["MatchLeft"], []]),
    (
        c.SettleMatch(MATCH, "tiles", stood_up=True),
        [[], [], ["paired"], ["MatchLeft", *OPENED], []],
    ),
    (c.SitDown("m", GAME.clocks[0]), [[], ["playing"], [], [], ["playing"]]),
    (c.SitDown(MATCH, GAME.clocks[0]), [[], [], [], [], []]),
    (c.SitDown("m", Clock(DAY)), [[], [], [], [], []]),
    (c.ErasePlayer(), [[], ["cancelled"], [], [], ["cancelled"]]),
]


@pytest.mark.parametrize(("command", "outcomes"), OUTCOMES, ids=lambda each: str(each)[:20])
def test_each_command_in_each_state_of_a_seek(command, outcomes):
    assert [Someone(*before).send(command) for before in STATES.values()] == outcomes


def test_a_seek_lapses_unless_it_is_renewed():
    idle, keen = Someone(SEEK), Someone(SEEK)
    assert keen.send(RENEW, 999) == []
    assert (idle.send(CLAIM, 1000), idle.send(RENEW, 1000)) == (STALE, STALE)
    assert idle.send(SEEK, 1000) == ["lapsed", *OPENED]
    assert keen.send(CLAIM, 1998) == ["SeekClaimed"]
    keen.send(c.ReleaseSeek(MATCH, True), 1998)
    assert [(each.seek, each.since, each.until) for each in keen.waiting] == [(2, 0, 1999)]


def test_a_seek_with_no_clock_is_the_seek_with_the_usual_one():
    someone = Someone(SEEK)
    assert someone.waiting[0].terms.clock == GAME.clocks[0]
    assert someone.send(c.Seek("tiles", clock=GAME.clocks[0])) == []


def test_an_origin_is_kept_for_one_who_is_stood_up_and_is_in_no_mark():
    someone = Someone(seek := c.Seek("tiles", origin="o"), CLAIM, CONFIRM)
    someone.send(c.SettleMatch(MATCH, "tiles", stood_up=True))
    assert (someone.waiting[0].origin, mark(seek)) == ("o", mark(SEEK))


def test_the_quota_stops_only_a_players_own_new_writes_and_comes_back():
    guest, most = Someone(SEEK, id=f"{GUEST_PREFIX}1"), quota.GUEST_WRITES_A_DAY
    outcomes = [guest.send(c.RegisterPlayer(f"N{number}")) for number in range(most)]
    assert outcomes.index("forbidden") == most - 1
    assert guest.send(c.Seek("tiles", pool="p")) == "forbidden"
    stood_up = c.SettleMatch(MATCH, "tiles", stood_up=True)
    for command in (RENEW, CLAIM, CONFIRM, stood_up, CANCEL, c.ErasePlayer()):
        assert isinstance(guest.send(command), list)
    later = quota.DAY_MS // most
    assert [guest.send(c.RegisterPlayer(name), later) for name in "AB"] == [
        ["PlayerNamed"],
        "forbidden",
    ]


BAN = c.BanPlayer("Cheating.", until=1000)


@pytest.mark.parametrize("state", STATES)
def test_nothing_leaves_a_banned_player_with_a_seek(state):
    someone = Someone(*STATES[state], BAN)
    assert someone.send(SEEK) == "forbidden"
    for command in (c.ReleaseSeek(MATCH, True), c.SettleMatch(MATCH, "tiles", stood_up=True)):
        someone.send(command)
        assert someone.waiting == []
    assert someone.send(SEEK, now=1000) == OPENED
