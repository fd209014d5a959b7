import pytest

from turnlog_domain.kernel import read_deck

NAMES = ["Oak Shield", "Pack Mule", "7 Leagues", "Ogre's Club"]


@pytest.mark.parametrize(
    "text",
    [
        "2x Oak Shield",
        "2 oak  shield",
        "2X OAK SHIELD # mine",
        "2 x Oak Shield",
        "2×Oak Shield",
        "Oak Shield x2",
        "\ufeff// deck\r\n\r\n oak shield\r\nOak\u00a0Shield\t",
        ("Oak Shield", "1 Oak Shield"),
    ],
)
def test_a_list_reads_as_players_type_it(text):
    assert read_deck(text, NAMES) == (["Oak Shield"] * 2, [])


def test_names_may_start_with_a_number_or_have_a_curly_apostrophe():
    assert read_deck("7 Leagues\n2 7 Leagues\nogre’s club", NAMES)[0] == ["7 Leagues"] * 3 + [
        "Ogre's Club"
    ]


def test_a_ready_deck_goes_by_its_name():
    assert read_deck("starter", NAMES, {"Starter": "2 Pack Mule"}) == (["Pack Mule"] * 2, [])


def test_every_bad_line_is_reported():
    _, faults = read_deck("2 Pak Mule\n\n999999 Oak Shield", NAMES)
    assert list(map(str, faults)) == [
        "line 1: unknown name 'Pak Mule'; did you mean 'Pack Mule'?",
        "line 3: a list holds at most 500 entries",
    ]
