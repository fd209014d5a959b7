"""What a match's ending or its void leaves for the matchmaker to do."""

from turnlog_domain.aggregates.effects import StartTask
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.players.pairing import MATCH_PREFIX
from turnlog_domain.tournaments.fixtures import tournament_of


def after_ending(match: BareMatch) -> list[StartTask]:
    has_players = bool(match.lifecycle.collectors) or match.header.match.startswith(MATCH_PREFIX)
    return [StartTask("settling", "end")] * has_players + _for_tournament(match, "result")


def after_void(match: BareMatch) -> list[StartTask]:
    return [StartTask("settling", "void"), *_for_tournament(match, "voided")]


def _for_tournament(match: BareMatch, task: str) -> list[StartTask]:
    is_fixture = tournament_of(match.header.match, match.lifecycle)
    return [StartTask("tournaments", task)] if is_fixture else []
