"""What every game shares. The names exported here are the public contract for writing a game."""

from turnlog_domain.kernel.content.decklist import DeckList, lines_of, read_deck, ready_name
from turnlog_domain.kernel.content.faults import Fault, FaultsError, parse, reject, unknown
from turnlog_domain.kernel.content.lists.armies import Squad
from turnlog_domain.kernel.content.lists.reader import ListReader, Reading
from turnlog_domain.kernel.content.packs import Content, repeated
from turnlog_domain.kernel.content.roster import Listing, Roster
from turnlog_domain.kernel.contract.data import (
    Command,
    Data,
    Earning,
    Event,
    Record,
    Reveal,
    Text,
    Viewer,
    known,
)
from turnlog_domain.kernel.contract.dice import Dice
from turnlog_domain.kernel.contract.fold import Fold
from turnlog_domain.kernel.contract.forms import Form, Number, Several, Words
from turnlog_domain.kernel.contract.game import Game, Setup, Strategy
from turnlog_domain.kernel.contract.hands import CardsDrawn, Private
from turnlog_domain.kernel.contract.outcome import Outcome, ranked, score
from turnlog_domain.kernel.contract.progression import Progression, Reward, Starter
from turnlog_domain.kernel.contract.refusal import Refusal, illegal
from turnlog_domain.kernel.contract.steps import Automatic, Question, Step, Timed
from turnlog_domain.kernel.contract.table import Table
from turnlog_domain.kernel.match.commands import Clock

__all__ = [
    "Automatic",
    "CardsDrawn",
    "Clock",
    "Command",
    "Content",
    "Data",
    "DeckList",
    "Dice",
    "Earning",
    "Event",
    "Fault",
    "FaultsError",
    "Fold",
    "Form",
    "Game",
    "ListReader",
    "Listing",
    "Number",
    "Outcome",
    "Private",
    "Progression",
    "Question",
    "Reading",
    "Record",
    "Refusal",
    "Reveal",
    "Reward",
    "Roster",
    "Setup",
    "Several",
    "Squad",
    "Starter",
    "Step",
    "Strategy",
    "Table",
    "Text",
    "Timed",
    "Viewer",
    "Words",
    "illegal",
    "known",
    "lines_of",
    "parse",
    "ranked",
    "read_deck",
    "ready_name",
    "reject",
    "repeated",
    "score",
    "unknown",
]
