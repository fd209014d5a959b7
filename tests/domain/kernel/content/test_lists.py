import unicodedata

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from turnlog_domain.kernel import Fault, ListReader, read_deck

CARDS = ["Oak Shield", "Pack Mule", "War Bear", "7 Leagues", "Bryn, the Bold", "Crème Brûlée"]
READY = {"Starter": "2 Pack Mule\n3 War Bear", "Free Folk": "5 War Bear"}
READER = ListReader(CARDS, READY, groups=["shield"], full=5)
DECK = ("Oak Shield",) * 2 + ("Pack Mule",) * 3
PLAIN = "2 Oak Shield\n3 Pack Mule\n"


def five_cards(cards):
    return [] if len(cards) == 5 else [Fault("", f"has {len(cards)} cards")]


def faults(text, reader=READER):
    return [str(fault) for fault in reader.read(text).faults(five_cards)]


@pytest.mark.parametrize(
    "form",
    [
        *("{n} {name}", "{n}X {name} # mine", "{n}x{name}", "{n} × {name}", "x{n} {name}"),
        *("({n}) {name}", "{n} - {name}", "{name} x{n}", "{name} ({n}x)", "{name}: {n}"),
        *("{name} {n}", "{name} - {n} copies", "- {n}x {name}", "• {name} ×{n}", "1. {n} {name}"),
        *("* [ ] {n} **{name}**", "{n} [[{name}]]", "\u200b{n}\u00a0{name}\u200d\u2060"),
        *("{n} {name} (ABC) 11", "{n} {name} (abc) 7a *F*", "{n} {name} [ABC:3] (foil)"),
        *("{n} [ABC] {name}", "{n} {name} ABC 12", "{n} {name} #12", "{name} (ABC) x{n}"),
        *("{n}x {name} (abc) 4 [Ramp] ^Have,#37d67a^", "{n} {name} (First Edition) ★"),
        *("{n}x {name} [1,150 pts]", "{name} (150) x{n}", "{n} {name} - 40 points"),
        *(". {n} [150 pts] {name}", "[150 pts] {name} x{n}", "{name} (150 pts each) x{n}"),
        *("{n},{name}", "{name};{n}", "{name}\t{n}\t", '"{n}","{name}"', "{n}.0,{name},Common"),
        *("| {name} | {n} |", '"{n} {name}",,', "{name},{n},150"),
    ],
)
def test_a_card_reads_the_same_in_every_form(form):
    lines = [form.format(n=2, name="Oak Shield"), form.format(n=3, name="pack mule")]
    assert READER.read("\r\n".join(lines)) == READER.read(tuple(lines)) == (DECK, None, (), True)


@pytest.mark.parametrize(
    "text",
    [
        f"Deck\n{PLAIN}\nSideboard\n1 War Bear\n\n1 Not in the Pack",
        f"// Main\n{PLAIN}\n// Sideboard (1)\n1 War Bear",
        f"Sideboard:\n1 War Bear\n\nMain Deck:\n{PLAIN}",
        f"{PLAIN}\nSB: 1 War Bear\n1x War Bear (abc) 3 [Maybeboard{{noDeck}}]",
        "Shields (2)\n2 Oak Shield\n\n== Beasts of burden ==\n3 Pack Mule\n-----\nTotal: 5 cards",
        "2 Shields\n2 Oak Shield\nHaulers (3)\n3 Pack Mule\n5 cards",
        f"About\nName War Bear\n\nDeck\n{PLAIN}\nExported with Deckmaker\nhttps://example.com/1",
        f"Free Folk - Night Shift - [500 pts]\n\n## Creatures [500 pts]\n{PLAIN}",
        f"Free Folk\n{PLAIN}",
        f"Night Shift (1,250 points)\nFaction: Free Folk\n{PLAIN}",
        f"Companion\n1 War Bear\n\nDeck\n{PLAIN}",
        f"My first deck\nAuthor: me\n```text\n{PLAIN}```",
        "1. Oak Shield\n2. Oak Shield\n\n1) Pack Mule\n2) Pack Mule\n3) Pack Mule",
        "sep=;\nNo.;Card name;Cost;Qty\n1;Oak Shield;4;2\n;;;\n2;Pack Mule;1;3\n;Total;;5",
        "Spring league,\nPrinted on Monday,\n,\nCount,Name\n2,Oak Shield\n3,Pack Mule",
        "Cost\tName\tCount\n4\tOak Shield\t2\n1\tPack Mule\t3",
        "Count,Name,Board\n2,Oak Shield,main\n1,War Bear,side\n3,Pack Mule,main",
        "| Qty | Card |\n|---|:--|\n| 2 | Oak Shield |\n| 3 | Pack Mule |",
        "Unit,Points\nOak Shield,15\nOak Shield,15\nPack Mule x3,10",
    ],
)
def test_what_surrounds_the_cards_is_not_dealt(text):
    assert READER.read(text) == (DECK, None, (), True)


@pytest.mark.parametrize(
    "text",
    [
        f"{PLAIN}\nCreatures\nWar Bear",
        f"{PLAIN}Deck\nWar Bear",
        "2 Oak Shield\n\n3 Pack Mule\n\nWar Bear",
        f"{PLAIN}# a late addition\nWar Bear",
    ],
)
def test_a_deck_may_go_on_after_it_is_full(text):
    assert READER.read(text) == ((*DECK, "War Bear"), None, (), True)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (f"{PLAIN}\n1 War Bear\n\n2 War Bear", "line 3: the deck is full here"),
        (f"{PLAIN}// side against swarms\n1 War Bear", "line 3: the deck is full here"),
        (f"{PLAIN}#extra\n1 War Bear", "line 3: the deck is full here"),
        (f"{PLAIN}Total: 5\n1 War Bear", "line 3: the deck is full here"),
        (f"{PLAIN}Extras:\n1 War Bear", "line 3: the deck is full here"),
        (f"{PLAIN}Sideboard\nWar Bear\nSpells\n7 Leagues", "line 5: this may end the sideboard"),
        ("2 Oak Shield\nSideboard\n3 Pack Mule", "line 3: a sideboard is not dealt"),
        ("2 Oak Shield\n3 Pak Mule (ABC) 4", "line 2: unknown name 'Pak Mule'; did you mean 'Pack"),
        ("2 Oak Shield\nPak Mule,3", "line 2: unknown name 'Pak Mule'; did you mean 'Pack Mule'"),
        (f"Zephyr\n{PLAIN}", "line 1: unknown name 'Zephyr'"),
        (f"Zephyr (2)\n{PLAIN}", "line 1: unknown name 'Zephyr'"),
        (f"1 Shield\n{PLAIN}", "line 1: unknown name 'Shield'"),
        ("2 Oak Shield\n2 Pack Mule\n**Wor Bear**", "line 3: unknown name 'Wor Bear'"),
        ("2 Oak Shield\nPack Mule (3)", "line 2: (3) could be a count or a cost"),
        ("2 Oak Shield\n3 Pack Mule x2", "line 2: either 3 or 2 could be the count"),
        ("2 Oak Shield\n3. Pack Mule", "line 2: 3 could be a count or a place"),
        ("2 Oak Shield\n3 Pack Mule (or War Bear)", "line 2: (or War Bear) may hold a card"),
        ("2 Oak Shield\n3 Pack Mule if I own them", "line 2: 'Pack Mule if I own them' is more"),
        ("2 Oak Shield, 3 Pack Mule", "line 1: it names more than one card"),
        ("2 Oak Shield, 3 Pak Mule", "line 1: '3 Pak Mule' may be another card"),
        ("Oak Shield, Pak Mule", "line 1: 'Pak Mule' may be another card"),
        ("2,Oak Shield\n3,Pack Mule,4", "line 2: several numbers could be the count"),
        ("2,Oak Shield\n2.5,Pack Mule", "line 2: the count is '2.5'"),
        ("Qty,Name\n2,Oak Shield\n,Pack Mule", "line 3: the count is ''"),
        ("Qty,Name\n2,Oak Shield\n#REF!,Pack Mule", "line 3: the count is '#REF!'"),
        ("1 Wor Bear\nQty,Name\n2,Oak Shield\n2,Pack Mule", "line 1: unknown name 'Wor Bear'"),
        ("2 Oak Shield\nStarter", "line 2: 'Starter' is a whole list"),
        ("Starter\nFree Folk", "line 2: it names a second list"),
        ("999999 Oak Shield", "line 1: a list holds at most 500 entries"),
    ],
)
def test_what_is_ambiguous_gets_one_message_and_no_false_count(text, fault):
    [said] = faults(text)
    assert said.startswith(fault)


@pytest.mark.parametrize(
    "text", ["starter", "# mine\nStarter\n", "```\nSTARTER\n```", ("Starter",), "Deck: Starter"]
)
def test_a_ready_list_goes_by_its_name(text):
    assert READER.read(text) == (("Pack Mule",) * 2 + ("War Bear",) * 3, "Starter", (), True)


AWKWARD = [
    *(*CARDS, "War Bear #2", "War Bear // Pack Mule", "#1 Fan", "War Bear (Old)", "War Bear x2"),
    *("Ogre's Club", "Ogre’s Club", "Sideboard", "Total", "- Dash -", "Name Taker", "Leagues"),
    unicodedata.normalize("NFD", "Crème Brûlée"),
]


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("form", ["2 {}", "{0}\n{0} # again", "- 2x {} (ABC) 9", '"{}",2', "2,{}"])
def test_every_name_can_be_listed_and_is_the_one_dealt(name, form):
    assert ListReader(AWKWARD).read(form.format(name)) == ((name, name), None, (), True)


def test_a_name_matches_however_its_accents_and_apostrophes_are_typed():
    reader = ListReader(["Crème Brûlée", "Ogre's Club", "Hit // Run"])
    text = unicodedata.normalize("NFD", "CRÈME BRÛLÉE\nogre´s club\nOgre’s Club\nhit/run")
    assert reader.read(text).cards == ("Crème Brûlée", "Ogre's Club", "Ogre's Club", "Hit // Run")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("War Bear // Pak Mule", "'War Bear' with a note, or a misspelt 'War Bear // Pack Mule'"),
        ("War Bear #3", "'War Bear' with a note, or a misspelt 'War Bear #2'"),
        ("Ogre‘s Club", "\"Ogre's Club\" or 'Ogre’s Club'; spell it as the pack does"),
    ],
)
def test_a_line_between_two_names_is_neither(text, fault):
    assert faults(text, ListReader(AWKWARD)) == [f"line 1: this could be {fault}"]


def test_kernel_version_1_reads_as_the_release_did():
    text = f"{PLAIN}// Sideboard\nWar Bear #2"
    assert ListReader(AWKWARD).read(text, 1).cards == (*DECK, "War Bear")
    assert [fault.place for fault in READER.read("- 2 Oak Shield", 1).unclear] == ["line 1"]


def test_a_packs_own_list_is_read_as_a_seats_is():
    reader = ListReader(AWKWARD, {"Bears": "- 5 War Bear #2"})
    assert reader.pack_faults("- 5 War Bear #2", five_cards) == []
    assert reader.read("Bears").cards == ("War Bear #2",) * 5


def test_a_packs_list_that_only_version_1_accepts_is_still_dealt():
    text = "2 Oak Shield\n// Sideboard\n3 Pack Mule"
    reader = ListReader(CARDS, {"Old": text}, full=5)
    assert (reader.pack_faults(text, five_cards), reader.read("Old").cards) == ([], DECK)


PIECES = [*CARDS, *'3x#,;|\t\n\r\0 ()[]"-:', "//", "999999", "Sideboard", "Qty", "Name", "Starter"]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


@pytest.mark.full
@seeded
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30))
def test_any_text_gives_known_names_and_few_faults(pieces):
    reading = READER.read("".join(pieces))
    assert set(reading.cards) <= set(CARDS)
    assert len(reading.unclear) < 25


@seeded
@given(
    st.lists(
        st.builds(
            str.format,
            st.sampled_from(["{1}", "{0} {1}", "{0}x {1} # 2 more", "{1} *{0}", "{0}\t{1} // ok"]),
            st.integers(0, 60),
            st.sampled_from(CARDS),
        )
    )
)
def test_a_plain_list_reads_as_it_always_did(lines):
    cards, refused = read_deck(tuple(lines), CARDS)
    assume(not refused)
    assert READER.read(tuple(lines)) == (tuple(cards), None, (), True)
