"""The odds that a label gives are those of the attack that the rules then roll."""

import random

from tests.support.hexwar import BOW, GAME, battle, moving, ours, theirs
from turnlog.fronts import front_for
from turnlog.fronts.hexwar import prospect
from turnlog.testing import LocalMatch
from turnlog_domain.games.hexwar.commands import Charge, EndPhase, Fight, SelectSquad, Shoot
from turnlog_domain.games.hexwar.rules.sequence import Attack


def test_two_dice_that_hit_and_wound_on_fours():
    table = battle(ours("E5", shot=BOW | {"attacks": 2}), theirs("E9"), phase="shooting")
    label = front_for("hexwar").label(Shoot(0, 1), GAME.view(table.state, 0))
    assert label.endswith("(0.5 damage on average, 44% to deal any)")


def test_a_counter_charge_lowers_the_odds_of_a_charge():
    labels = [
        front_for("hexwar").label(Charge("G5", 1), GAME.view(table.state, 0))
        for table in (moving(ours("E5"), theirs("H5", counter_charge=need)) for need in (None, 4))
    ]
    assert [each.rsplit(", ", 1)[1] for each in labels] == ["50% to deal any)", "25% to deal any)"]


def test_the_odds_of_a_charge_are_on_its_target_before_the_squad_is_chosen():
    table = battle(ours("E5"), theirs("H5", counter_charge=4), theirs("E8"), theirs("P13"))
    preview = front_for("hexwar").preview
    assert preview(SelectSquad(0), table.view(0)) == {"squad:1": "25%", "squad:2": "50%"}
    table.play(0, SelectSquad(0))
    assert preview(Charge("G5", 1), table.view(0)) == {"squad:1": "25%"}


def test_every_shot_melee_and_reach_of_some_battles_is_the_one_foretold(monkeypatch):
    rolled, roll = [], Attack.roll
    monkeypatch.setattr(Attack, "roll", lambda self, dice: rolled.append(self) or roll(self, dice))
    whims, checked = random.Random(0), {Shoot: 0, Fight: 0, SelectSquad: 0}
    for key in ("a", "b", "c"):
        table = LocalMatch("hexwar", seed=key, options={"rounds": 20})
        while table.waiting:
            seat = table.waiting[0]
            legal, view = table.legal(seat), GAME.view(table.state, seat)
            eager = [each for each in legal if isinstance(each, Shoot | Fight | Charge)]
            moves = [each for each in legal if not isinstance(each, EndPhase)]
            command = whims.choice(eager or moves or legal)
            rolled.clear()
            table.play(seat, command)
            if isinstance(command, Shoot | Fight):
                sides = view, view.squads[command.squad], view.squads[command.target]
                is_shot = isinstance(command, Shoot)
                foretold = prospect.shot(*sides) if is_shot else (prospect.melee(*sides),)
                assert tuple(rolled[: len(foretold)]) == foretold
                checked[type(command)] += 1
            elif isinstance(command, SelectSquad) and table.state.task:
                assert list(front_for("hexwar").sequel(command, view)) == list(table.legal(seat))
                checked[SelectSquad] += 1
    assert min(checked.values()) >= 5
