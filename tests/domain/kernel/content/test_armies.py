"""Armies as builders export them."""

import pytest

from turnlog_domain.kernel import Fault, ListReader, Squad

SQUADS = {"High Reeve": Squad(1, 150), "Moor Spears": Squad(8, 160), "Elk Riders": Squad(3, 210)}
READER = ListReader(SQUADS, {"Moor Folk": ()}, groups=["general"], squads=SQUADS)
ARMY = ("High Reeve", "Moor Spears", "Moor Spears", "Elk Riders")


def limits(names):
    cost = sum(SQUADS[name].cost for name in names)
    return [Fault("", f"costs {cost} points")] if cost > 1000 else []


def read(text, kernel=3):
    return READER.read(text, kernel, limits)


EXPORTS = {
    "pieces before each name": """
===
Night Shift [680 pts]
Hexwar, Moor Folk, Open War
===

++ Characters [150 pts] ++
High Reeve [150 pts]
- Hand weapon
- General
- Old Banner [25 pts]

++ Core Units [320 pts] ++
8 Moor Spears [160 pts]
(Spears, Shields, Spear Master (champion))

8 Moor Spears [160 pts]
- Moor spears of ash

++ Special Units [210 pts] ++
3 Elk Riders [210 pts]
---
Created with "Listwright"
""",
    "pieces under each squad": """
Night Shift (680 Points)

Moor Folk
Long Patrol
Skirmish (1,000 Points)

CHARACTERS

High Reeve (150 Points)
  • Warlord
  • Leading: Moor Spears
  • 1x Staff of office
  • Enhancement: Old Banner (+100 pts)

BATTLELINE

Moor Spears (160 Points)
  • 1x Spear Master
     ◦ 1x Sword
  • 7x Moor Spears
     ◦ 7x Ash spear

Moor Spears (160 Points)
  • 8x Moor Spear
    8x Shield

AUTRES FICHES

Elk Riders (210 Points)
  • 3x Elk Riders

Exported with App Version: v1.2 (3), Data Version: v45
""",
    "dots and colons": """
++ Army Roster (Moor Folk) [680pts] ++

+ Configuration +
Battle Size: Skirmish (1000 Point limit)
Detachment: Long Patrol

+ Epic Hero +
High Reeve [4 PL, 150pts]: Warlord, 2x Dagger

+ Footsloggers +
Moor Spears [160pts]
. 7x Moor Spears: 7x Ash spear
. Spear Master: Sword
Moor Spears [8] [160pts]: 8x Moor Spears, 8x Ash spear

+ Mounted + [210pts]
Elk Riders [3] [210pts]

++ Total: [680pts] ++
""",
    "a tournament's header": """
+++++++++++++++++++++++++++
+ FACTION KEYWORD: Moor Folk
+ TOTAL ARMY POINTS: 680pts
+ WARLORD: Char1: High Reeve
+ NUMBER OF UNITS: 4
+++++++++++++++++++++++++++

Char1: 1x High Reeve (150 pts): Staff of office
Enhancement: Old Banner (+20 pts)
8x Moor Spears (160 pts)
8 with Ash spear
8x Moor Spears (185 pts): 8x Ash spear, Horn
3x Elk Riders (210 pts)
""",
    "two squads' pieces": "High Reeve\n16 Moor Spears [320 pts]\n3 Elk Riders (70 pts each)",
    "pieces in words": "High Reeve\n2x Moor Spears (16 models)\n3x Elk Riders - 3 pieces",
    "pieces twice": "High Reeve\n16 Moor Spears\n - 14 Moor Spears\nElk Riders\n - 3 Elk Riders",
    "columns": "Unit,Models,Points\nHigh Reeve,1,150\nMoor Spears,8,160\n"
    "Moor Spears,8,160\nElk Riders,3,210",
    "pieces as a count": "Qty,Unit,Pts\n1,High Reeve,150\n16,Moor Spears,320\n3,Elk Riders,210",
    "under a general": "High Reeve (150)\n • Moor Spears (160)\n • Moor Spears\n • Elk Riders",
    "a stray indent": "High Reeve\nMoor Spears [160 pts]\n  Moor Spears [160 pts]\n  Elk Riders",
    "a sideboard": "High Reeve\n2x Moor Spears\nElk Riders\n  Sideboard\n  5 Elk Riders [350 pts]",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_squads(name):
    assert read(EXPORTS[name]) == (ARMY, None, (), True)


@pytest.mark.parametrize(
    "text",
    [
        "3x Elk Riders",
        "3 Elk Riders [630 pts]",
        "3x Elk Riders (210 pts each)",
        "Elk Riders (3 squads) [210 pts]",
        "3x Elk Riders (9 models)",
        "2x High Reeve [150 pts]\n3x Elk Riders [210 pts]",
    ],
)
def test_a_count_is_of_squads_unless_the_list_shows_otherwise(text):
    reading = read(text)
    assert (reading.cards.count("Elk Riders"), reading.faults(limits)) == (3, [])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("High Reeve\n8 Moor Spears\n8 Moor Spears", "line 2: does 8 count pieces or squads?"),
        ("Moor Spears\n3x Elk Riders [210 pts]", "line 2: does 3 count pieces or squads?"),
        (
            "5 Moor Spears [100 pts]",
            "line 1: a squad of Moor Spears has 8 pieces, and this lists 5",
        ),
        ("Moor Spears (16 models)", "line 1: a squad of Moor Spears has 8 pieces, and this lists"),
        ("Moor Spears\n  2x Moor Spears", "line 1: a squad of Moor Spears has 8 pieces, and this"),
        ("High Reeve\n • Elk Ryders", "line 2: unknown name 'Elk Ryders'; did you mean 'Elk"),
        ("High Reeve\n • Zephyrs (200 pts)", "line 2: unknown name 'Zephyrs'"),
        ("Zephyr (200 pts)\nBATTLELINE\nMoor Spears", "line 1: unknown name 'Zephyr'"),
        ("High Reeve (150 pts)\nZephyrs", "line 2: unknown name 'Zephyrs'"),
        ("HIGH REEVE\nZEPHYRS", "line 2: unknown name 'ZEPHYRS'"),
        ("High Reeve\nELK RYDERS", "line 2: unknown name 'ELK RYDERS'"),
        ("High Reeve [150 pts]: Elk Riders", "line 1: 'Elk Riders' could be gear or a squad"),
        ("Warlord: High Reeve\nMoor Spears", "line 1: 'Warlord: High Reeve' is more than a name"),
        ("2x Moor Spears\n6x Elk Riders", "costs 1580 points"),
    ],
)
def test_what_is_ambiguous_gets_one_message(text, fault):
    [said] = map(str, read(text).faults(limits))
    assert said.startswith(fault)


def test_kernel_version_2_counts_squads_and_knows_no_roles():
    assert read("3 Elk Riders [210 pts]\n  3x Elk Riders", 2).cards == ("Elk Riders",) * 6
    assert [fault.place for fault in read("BATTLELINE\nMoor Spears", 2).unclear] == ["line 1"]


@pytest.mark.parametrize("mark", ".-_")
def test_a_long_row_of_marks_may_lead_to_a_squads_points(mark):
    reading = read(f"High Reeve {mark * 60} 150 pts\nElk Riders {mark * 60} 210 pts")
    assert (reading.cards, reading.unclear) == (("High Reeve", "Elk Riders"), ())
