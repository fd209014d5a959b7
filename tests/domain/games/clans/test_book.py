from tests.domain.games.books import BOOKS
from tests.support.clans import SHIPPED


def test_the_book_gives_the_shipped_numbers():
    book = BOOKS["clans"]
    for each in SHIPPED.catalogue.buildings:
        assert f"| {each.name} | {each.cost} | {each.upgrade} |" in book
        assert f"`{each.kind}`" in book
    for each in SHIPPED.catalogue.soldiers:
        stats = f"{each.hp} | {each.initiative} | {each.damage[0]}–{each.damage[1]}"
        assert f"| {each.kind.title()} | {each.cost or 'free'} | {stats} |" in book
