"""What every game shares. The names exported here are the public contract for writing a game."""

from turnlog_domain.kernel.content import Content, repeated
from turnlog_domain.kernel.data import Command, Data, Event, Record, Reveal, Text, Viewer, known
from turnlog_domain.kernel.decklist import DeckList, lines_of, read_deck, ready_name
from turnlog_domain.kernel.dice import Dice
from turnlog_domain.kernel.faults import Fault, FaultsError, parse, reject, unknown
from turnlog_domain.kernel.fold import Fold
from turnlog_domain.kernel.game import Game, Setup, Strategy
from turnlog_domain.kernel.hands import CardsDrawn, Private
from turnlog_domain.kernel.outcome import Outcome, ranked, score
from turnlog_domain.kernel.refusal import Refusal, illegal
from turnlog_domain.kernel.steps import Automatic, Question, Step, Timed
from turnlog_domain.kernel.table import Table

__all__ = [
    "Automatic",
    "CardsDrawn",
    "Command",
    "Content",
    "Data",
    "DeckList",
    "Dice",
    "Event",
    "Fault",
    "FaultsError",
    "Fold",
    "Game",
    "Outcome",
    "Private",
    "Question",
    "Record",
    "Refusal",
    "Reveal",
    "Setup",
    "Step",
    "Strategy",
    "Table",
    "Text",
    "Timed",
    "Viewer",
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
