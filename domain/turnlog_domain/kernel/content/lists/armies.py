"""Armies as builders export them, with counts of pieces, gear under each squad and role headings.

A list buys whole squads. A builder may count a squad's pieces instead, so a count is taken for
pieces where the line's points, or the pieces that are listed with it, show that it is.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from turnlog_domain.kernel.content.faults import Fault
from turnlog_domain.kernel.content.lists.entries import entry_in, unknown_entry
from turnlog_domain.kernel.content.lists.headings import heading_in, is_outside
from turnlog_domain.kernel.content.lists.lines import MAX_UNCLEAR_LINES, Line, LineReader
from turnlog_domain.kernel.content.lists.names import Names, tidied
from turnlog_domain.kernel.contract.data import known

ROLES = (
    "char character hero epic leader lord hq battleline core special rare elite infantry cavalry "
    "mounted beast swarm vehicle artillery war machine fast attack heavy support dedicated "
    "transport allied allies auxiliary attached regiment datasheet configuration"
)
"""The words with which builders head the parts of an army."""

_MARGIN = re.compile(r"(\s*)((?:[-+*–—>.] +|[•◦▪‣·●] *|-(?=[^\W\d]))*)")
_POINTS = re.compile(
    r"(?<![+\d,.])(\d{1,3}(?:[,.]?\d{3})?)(?:\.0+)? ?(?:pts?|points?)\b( ?(?:each|ea\b|per\b|/))?",
    re.IGNORECASE,
)
_PIECES = re.compile(r"(?<![-–\d])(\d{1,3}) (?:models?|pieces?)\b", re.IGNORECASE)
_SQUADS = re.compile(r"\d (?:squads?|units?|cop(?:y|ies))\b", re.IGNORECASE)
_REFERENCE = re.compile(
    r"\W*(?:warlord|leader|leading|led by|attached \w+|enhancements?|number of \w+) ?:",
    re.IGNORECASE,
)
"""A line about a squad that the list has elsewhere."""
_ARRANGEMENT = re.compile(
    r"\W*|\+.*\+|\(.*\)|\d+ with .*|(?:regiment|attached unit) \d+"
    r"|(?:(?:war)?gear|equipment|weapons?|options?|upgrades?|data|app|version): .*",
    re.IGNORECASE,
)
"""A rule, a heading between plus signs, a line of gear or a builder's version."""
_SETTING = re.compile(r"[^:\d]+: .*[^\W\d_]{2}")
"""Such as `Detachment: Night Watch`, above the first squad."""


class Squad(NamedTuple):
    """What one entry of an army buys."""

    pieces: int
    cost: int


@dataclass
class _Listed:
    """A squad's line, with what stands under it."""

    index: int
    name: str
    squad: Squad
    count: int | None
    notes: str
    margin: re.Match[str] | None
    """Its indent and its bullet. A table's row has none."""
    in_capitals: bool
    nested: int = 0
    """The pieces that are listed under it by the squad's own name."""

    @property
    def points(self) -> int | None:
        """What the line says that all of it costs."""
        if not (found := _POINTS.search(self.notes)):
            return None
        return _figure(found) * ((self.count or 1) if found[2] else 1)

    @property
    def stated(self) -> int:
        """The pieces that it gives in words or has under it, where leaders go by other names."""
        if found := _PIECES.search(self.notes):
            return int(found[1])
        nested, pieces = self.nested, self.squad.pieces
        if nested % pieces and nested % (pieces - 1) == 0:
            return nested // (pieces - 1) * pieces
        return nested

    @property
    def may_count_pieces(self) -> bool:
        count, pieces = self.count or 0, self.squad.pieces
        return count >= pieces > 1 and count % pieces == 0

    @property
    def is_priced_singly(self) -> bool:
        """Whether it has several squads and the points of one, as a builder would not write."""
        return (
            (self.count or 1) > 1 and not self.may_count_pieces and self.points == self.squad.cost
        )


class ArmyReader:
    """Reads the lines of one army, and gives each squad's line a count of squads."""

    def __init__(self, lines: LineReader, cards: Names, squads: Mapping[str, Squad]) -> None:
        self._reader, self._cards, self._squads = lines, cards, squads
        self._costs = range(0)
        if costs := [squad.cost for squad in squads.values()]:
            self._costs = range(min(costs) // 2, max(costs) * 5 // 4)
        self._lines: list[Line] = []
        self._listed: list[_Listed] = []
        self._parent: _Listed | None = None
        self._in_table = False
        self._titles: list[int] = []
        """The unclear lines at the top, which are a title if a role's heading follows."""
        self._capitals: list[int] = []
        """The unclear lines in capitals, which are headings unless a squad is typed so too."""
        self._references: dict[int, set[str]] = {}
        self.doubt: Fault | None = None
        """What to ask if the army breaks a limit, when all of its counts might be of pieces."""

    def read(self, typed: Iterable[str]) -> list[Line]:
        unclear = 0
        for text in typed:
            line = self._detail(text) or self._line(text)
            self._lines.append(line)
            unclear += line.kind == "unclear" and line.copies is None
            if unclear > MAX_UNCLEAR_LINES:
                self._lines.append(Line("unclear", cause="too many lines of this list are unclear"))
                break
        present = {each.name for each in self._listed}
        explained = [index for index, names in self._references.items() if names <= present]
        if not any(each.in_capitals for each in self._listed):
            explained += self._capitals
        for index in explained:
            self._lines[index] = Line("summary")
        self._count_squads()
        return self._lines

    def _detail(self, typed: str) -> Line | None:
        """A line that is nested under a squad, and lists its pieces or its gear."""
        if not ((parent := self._parent) and parent.margin and (text := tidied(typed))):
            return None
        if (margin := _margin(typed)).end() <= parent.margin.end():
            return None
        bulleted = margin[2].strip() not in ("", parent.margin[2].strip())
        priced = _POINTS.search(text)
        belongs = bulleted or (parent.points is not None and not priced)
        entry = entry_in(text, self._cards) or entry_in(text.partition(":")[0], self._cards)
        if not entry:
            if is_outside(text) or heading_in(text, ()) in ("sideboard", "main"):
                return None
            is_gear = self._resembled(text) <= ({parent.name} if belongs else set())
            return Line("summary") if is_gear else None
        if parent.name not in self._cards.matching(entry.name) or (priced and not bulleted):
            return None
        if entry.copies is None and not (bulleted and parent.points is not None):
            return None
        if entry.copies == 1 and not belongs:
            return None
        parent.nested += entry.copies or 1
        return Line("summary")

    def _line(self, typed: str) -> Line:
        index, text = len(self._lines), tidied(typed)
        role, _, rest = text.partition(": ")
        is_reference = _REFERENCE.match(text)
        if rest and not is_reference and self._reader.heading(role) == "group":
            text = rest if entry_in(rest, self._cards) else text
        line = self._reader.read(text if text == rest else typed)
        self._in_table |= line.kind == "header"
        if line.kind == "card" and line.name:
            margin = None if self._in_table else _margin(typed)
            squad = self._squads[line.name]
            capitals = line.name.upper() in text
            self._parent = _Listed(
                index, line.name, squad, line.copies, line.notes, margin, capitals
            )
            self._listed.append(self._parent)
        elif line.kind == "unclear" and is_reference:
            self._references[index] = self._cards.mentioned_in(text)
        elif line.kind == "unclear" or (line.kind == "group" and line.copies is not None):
            return self._strange(index, text, line)
        elif line.kind != "summary":
            self._parent = None
            if line.kind == "group" and not self._listed:
                while self._titles:
                    self._lines[self._titles.pop()] = Line("summary")
        return line

    def _strange(self, index: int, text: str, line: Line) -> Line:
        """A line that names no squad may still be gear, a setting, a heading or a title."""
        is_arrangement = _ARRANGEMENT.fullmatch(text) and not self._in_table
        in_capitals = text.isupper() and not any(map(str.isdigit, text)) and not self._in_table
        at_top = not self._listed and line.copies is None
        if line.name or not (is_arrangement or in_capitals or at_top):
            return line
        if self._resembled(text) or self._reader.names_ready_list(text):
            return line
        if is_arrangement:
            return Line("summary")
        if in_capitals:
            self._capitals.append(index)
        if at_top:
            priced = _POINTS.search(text)
            if _SETTING.match(text) or (priced and _figure(priced) >= self._costs.stop):
                return Line("summary")
            self._titles.append(index)
        return line

    def _resembled(self, text: str) -> set[str]:
        """The squads that the text names or nearly names, or else "" if it has a squad's price."""
        found = self._cards.mentioned_in(text)
        name = unknown_entry(text, self._cards.rulings).name
        for part in {name.partition(":")[0], name.rpartition(": ")[2]}:
            found.update(filter(None, [self._cards.misspelt_as(part)]))
        if not found and (priced := _POINTS.search(text)) and _figure(priced) in self._costs:
            return {""}
        return found

    def _count_squads(self) -> None:
        several = [each for each in self._listed if each.squad.pieces > 1 and not each.stated]
        counts_squads = not all(each.may_count_pieces for each in several)
        prices_singly = any(each.is_priced_singly for each in self._listed)
        for each in self._listed:
            line, count, pieces = self._lines[each.index], each.count, each.squad.pieces
            if stated := each.stated:
                by_pieces = stated == count and not _SQUADS.search(each.notes)
                squads = stated // pieces if by_pieces else 1 if count is None else count
                fits = stated == squads * pieces or (stated == pieces and not by_pieces)
            elif count is None or pieces == 1 or prices_singly or _SQUADS.search(each.notes):
                continue
            elif _is_priced_as_pieces(each):
                stated, squads, fits = count, count // pieces, each.may_count_pieces
                if fits and counts_squads:
                    self._lines[each.index] = Line("unclear", cause=_question(each))
                    continue
            else:
                if not (counts_squads or self.doubt or each.points):
                    self.doubt = Fault(f"line {each.index + 1}", _question(each))
                continue
            if fits:
                self._lines[each.index] = line._replace(copies=squads)
            else:
                cause = f"a squad of {each.name} has {_pieces(pieces)}, and this lists {stated}"
                cause += "; give each squad a line of its own, with only its name"
                self._lines[each.index] = Line("unclear", None, 1, line.aside, cause)


def _is_priced_as_pieces(listed: _Listed) -> bool:
    """Gear and old prices move the points, so take the meaning that comes nearest to them."""
    count, points, (pieces, cost) = listed.count or 0, listed.points, listed.squad
    if points is None or count < 2:
        return False
    as_squads = min(abs(points - cost), abs(points - count * cost))
    return abs(points * pieces - count * cost) <= as_squads * pieces


def _question(listed: _Listed) -> str:
    name, count, pieces = listed.name, listed.count, listed.squad.pieces
    return (
        f"does {count} count pieces or squads? A squad of {name} has {pieces} pieces; "
        f"write '{name}' for one squad, or '{name} ({count} squads)'"
    )


def _pieces(count: int) -> str:
    return "one piece" if count == 1 else f"{count} pieces"


def _figure(points: re.Match[str]) -> int:
    return int(re.sub(r"\D", "", points[1]))


def _margin(typed: str) -> re.Match[str]:
    return known(_MARGIN.match(typed.lstrip("\ufeff\u200b").expandtabs(4)))
