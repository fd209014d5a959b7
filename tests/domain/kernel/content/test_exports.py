"""Decks as builders export them: marks after a name, and cards that are kept beside the deck."""

import pytest

from turnlog_domain.kernel import ListReader
from turnlog_domain.kernel.content.lists.reader import MAX_LINE_LENGTH, MAX_LINES

READER = ListReader(["Oak Shield", "Pack Mule", "War Bear", "War Bear ♠"], full=5)
DECK = ("Oak Shield",) * 2 + ("Pack Mule",) * 3
PLAIN = "2 Oak Shield\n3 Pack Mule\n"


def table(title, inside, outside):
    rows = ["Name,Qty,Set", "Oak Shield,2,ABC", "War Bear,4,ABC", "Pack Mule,3,ABC"]
    return "\n".join(map(",".join, zip(rows, [title, inside, outside, inside], strict=True)))


def faults(text):
    return [str(fault) for fault in READER.read(text).unclear]


OUTSIDE = [
    table("Sideboarded", "No", "Yes"),
    table("maybeboard", "false", "TRUE"),
    table("is_sideboard", "0", "1"),
    table("In sideboard?", "", "x"),
    table("Excluded", "☐", "✔️"),
    table("Not in deck", "n", "y"),
    table("In deck", "yes", "no"),
    table("Mainboard", "x", ""),
    table("Board", "main", "acquireboard"),
    table("section", "nonlands", "outside"),
    table("Categories", '"Ramp,Tokens"', '"Maybeboard,Ramp"'),
    table("Category", "Extra Turns", "Later{noDeck}{noPrice}"),
    table("Sideboarded", "No", "Yes").replace("War Bear", "Not in the Pack"),
    table("Sideboarded", "No", "Yes").replace(",", "\t"),
    "Card,Main,Side\nOak Shield,2,1\nWar Bear,,4\nPack Mule,3,0\nTotal,5,5",
    "Sideboard Qty;Main Qty;Name\n1;2;Oak Shield\n4;0;War Bear\n;3;Pack Mule",
    f"{PLAIN}1x War Bear (abc) 3 [Later{{noDeck}}{{noPrice}},Ramp]",
    f"{PLAIN}1x War Bear [Sideboard,Ramp] ^Have,#37d67a^",
    f"{PLAIN}1x War Bear (not in deck)",
    f"{PLAIN}Later{{noDeck}}\n1 War Bear",
    f"{PLAIN}// Outside the game\n1 War Bear",
]


@pytest.mark.parametrize("text", OUTSIDE)
def test_a_card_that_is_marked_as_outside_the_deck_is_not_dealt(text):
    assert READER.read(text) == (DECK, None, (), True)


@pytest.mark.parametrize(
    "form",
    [
        *("{n}x {name} (First Edition) ••", "{n} {name} ●●○ (ABC) 4", "{name} † x{n}"),
        *("{n} {name}!", "{n} {name} ✅", "{n} {name} ⭐️⭐️", "{name} ....... {n}", "{n},{name} ••"),
    ],
)
def test_marks_after_a_name_are_ignored(form):
    lines = (form.format(n=2, name="Oak Shield"), form.format(n=3, name="Pack Mule"))
    assert READER.read(lines) == (DECK, None, (), True)


def test_a_mark_that_is_part_of_a_name_is_kept():
    assert READER.read("1 War Bear ♠ ••").cards == ("War Bear ♠",)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (table("Sideboard", "1", "2"), "line 2: the column 'Sideboard' may put cards outside"),
        (table("Sideboarded", "No", "Later"), "line 3: the column 'Sideboarded' may put"),
        (table("In deck", "yes", "perhaps"), "line 3: the column 'In deck' may put"),
        (table("Board", "main", "acquire"), "line 3: the column 'Board' may put"),
        (table("Tags", "Ramp", '"Ramp,Sideboard"'), "line 3: only a tag or a second category"),
        (f"{PLAIN}1 War Bear [Ramp,Later{{noDeck}}]", "line 3: only a tag or a second category"),
        (f"{PLAIN}1 War Bear #Ramp #!Maybeboard", "line 3: only a tag or a second category"),
        (f"{PLAIN}Pack Mule •••", "line 3: ••• could be a count"),
        (f"{PLAIN}1 Pack Mule ❌", "line 3: 'Pack Mule ❌' is more than a name"),
    ],
)
def test_what_may_or_may_not_be_in_the_deck_gets_one_question(text, fault):
    [said] = faults(text)
    assert said.startswith(fault)


@pytest.mark.parametrize(
    ("within", "more", "fault"),
    [
        (PLAIN + "#\n\n" * (MAX_LINES - 2), "#", "a list may have at most 1,000 lines"),
        (PLAIN + "#" * MAX_LINE_LENGTH, "#", "line 3: a line may have at most 2,000 characters"),
        (f"{PLAIN}0 War Bear{'()' * 40}", "()", "line 3: a card may have at most 40 notes"),
        (f"{PLAIN}0,War Bear{',a' * 62}", ",a", "line 3: a row may have at most 64 cells"),
    ],
    ids=["lines", "characters", "notes", "cells"],
)
def test_a_list_has_limits_that_kernel_version_2_lacks(within, more, fault):
    assert READER.read(within) == READER.read(within + more, 2) == (DECK, None, (), True)
    [said] = faults(within + more)
    assert said.startswith(fault)


def test_kernel_version_2_deals_what_a_column_marks_and_refuses_a_mark():
    assert READER.read(OUTSIDE[0], 2).cards.count("War Bear") == 4
    assert [fault.place for fault in READER.read("2 Oak Shield ••", 2).unclear] == ["line 1"]


def test_a_packs_own_list_is_read_by_the_matchs_kernel_version():
    reader = ListReader(["Oak Shield", "Pack Mule", "War Bear"], {"Mine": OUTSIDE[0]})
    assert [len(reader.read("Mine", kernel).cards) for kernel in (3, 2, 3)] == [5, 9, 5]
