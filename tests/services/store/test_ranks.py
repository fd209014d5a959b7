"""Ranks come from the sizes of a ladder's rungs, which every change of a rating must keep right."""

from random import Random

from sqlalchemy import func, select

from turnlog.store.archive import ranks
from turnlog.store.archive.schema import rungs
from turnlog_projections.ratings import Rating

GAMES = ("duel", "tiles")


def test_ranks_stay_right_as_ratings_change_tie_and_are_replaced(bare, monkeypatch):
    monkeypatch.setattr(ranks, "RUNG", 2)
    random, archive, expected = Random(0), bare.store.archive, {}
    everyone = [(game, f"p{number:02}") for game in GAMES for number in range(30)]
    for how in random.choices(["live", "drafts", "all"], [5, 4, 1], k=60):
        changed = {
            key: Rating(*key, rating=random.randrange(-4, 5), matches=random.randrange(3))
            for key in random.sample(everyone, random.randrange(40))
        }
        with archive.ratings.ledger() as ledger:
            ledger.write(changed.values(), {}, is_draft=how != "live")
            if how != "live":
                ledger.publish_drafts(replace_all=how == "all")
        expected = {} if how == "all" else expected
        expected |= {key: each for key, each in changed.items() if each.matches or how != "live"}
        for game in GAMES:
            rated = [each for each in expected.values() if each.game == game and each.matches]
            rated.sort(key=lambda each: (-each.rating, each.player))
            found = {each.player: each.rank for each in archive.ratings.standings(rated)}
            assert found == {each.player: rank for rank, each in enumerate(rated, 1)}
        with archive.link.reading() as connection:
            assert (connection.scalar(select(func.max(rungs.c.total))) or 0) <= 2 * ranks.RUNG
