import pytest

from tests.domain.kernel.match.live import LiveMatch
from tests.support.games import install
from tests.support.party import HAND, Clue, Give, Giving, Swap
from turnlog import catalog, conformance
from turnlog_domain.bots.choose import SHIPPED_BOTS
from turnlog_domain.bots.selfplay import play_out
from turnlog_domain.kernel import Dice, Form, Number, Several, Words
from turnlog_domain.kernel.contract.forms import read
from turnlog_domain.kernel.match.seating import lay


@pytest.fixture
def live(monkeypatch):
    install(monkeypatch, Swap())
    return LiveMatch(game="swap")


def test_legal_has_one_example_of_each_form(live):
    assert live.legal(0) == [Give(1, ("2", "3", "4")), Clue("sun", 1)]


def test_cards_are_taken_in_any_order_and_reach_the_rules_in_one(live):
    live.move(0, Give(1, ("Q", "2", "7")))
    live.move(1, Give(0, ("7", "Q", "2")))
    assert live.match.state.given == [("2", "7", "Q")] * 2
    assert live.audit().ok


@pytest.mark.parametrize(
    ("command", "rule", "cause"),
    [
        (Give(1, ("2", "3")), "G1", "`cards` must be 3 of the items on offer."),
        (Give(1, ("2", "2", "3")), "G1", "`cards` must be"),
        (Give(1, ("2", "3", "X")), "G1", "`cards` must be"),
        (Give(0, ("2", "3", "5")), "G1", "not one of your choices"),
        (Give(1, ("2", "3", "A")), "G2", "Keep your ace"),
        (Clue("sun", 10), "G1", "`count` must be a whole number from 0 to 9."),
        *(
            (Clue(word, 1), "G1", "`word` must be one line of plain text, of length 1 to 40.")
            for word in ("", "  ", "x" * 41, "a\nb", "\x1b[2J", "\u202eup", "\x00")
        ),
    ],
)
def test_a_blank_that_is_filled_in_wrongly_is_refused(live, command, rule, cause):
    refusal = live.at(0, command, 0)
    assert refusal.rule == rule
    assert cause in refusal.message


def test_an_item_may_be_chosen_as_often_as_it_is_offered():
    forms = [Form(Give(0, ()), {"cards": Several(0, 3, ("b", "a", "b"))})]
    assert read(forms, Give(0, ("a", "b", "b"))) == Give(0, ("b", "b", "a"))
    assert isinstance(read(forms, Give(0, ("a", "a"))), str)


def test_blanks_are_bounded_and_the_widest_can_be_drawn():
    for blank, bounds in [(Words, (1, 1001)), (Number, (2, 1)), (Several, (2, 2, ("a",)))]:
        with pytest.raises(ValueError, match="need"):
            blank(*bounds)
    assert Form(Clue("", 0), {"count": Number(1, 2**53)}).draw(Dice(b"")).count > 1


@pytest.mark.parametrize("name", SHIPPED_BOTS)
def test_bots_fill_forms_in_within_the_rules(name):
    game = Swap()
    setup, bots = lay(game, catalog.shipped_pack(game), {}, 2), [SHIPPED_BOTS[name]] * 2
    given = [play_out(game, setup, [], bots, f"{n}")[0].state.given[0] for n in range(6)]
    assert len(set(given)) > 2
    assert not any({"A", "K"}.intersection(cards) for cards in given)
    if name != "random":
        assert all(sum(map(HAND.index, cards)) > 18 for cards in given)


def test_the_suite_finds_rules_that_take_text_for_a_format():
    class Careless(Swap):
        class Asking(Giving):
            def answer(self, table, seat, command):
                getattr(command, "word", "").format()
                super().answer(table, seat, command)

        question = Asking()

    with pytest.raises(IndexError):
        conformance.check_legal(Careless())


@pytest.mark.full
def test_a_game_of_forms_conforms():
    for check in conformance.CHECKS:
        check(Swap())
