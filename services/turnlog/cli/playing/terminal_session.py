"""The people at one terminal: showing each their table, and taking their choices."""

import contextlib
from collections import defaultdict
from datetime import datetime

import msgspec
from rich.columns import Columns
from rich.console import Console

from turnlog.cli.playing.forms import filled_in
from turnlog.client import BlockingClient, Reply
from turnlog.client.messages import Json
from turnlog.errors import TurnlogError
from turnlog.fronts.front import form_label, plain
from turnlog.fronts.narrator import Narrator

PAGE = 40
UNLISTED = {
    "resign": "Resign",
    "offer draw": "OfferDraw",
    "accept draw": "AcceptDraw",
    "decline draw": "DeclineDraw",
}
HELP = (
    "Type a number, or words to narrow the list. "
    "Also: all, resign, offer draw, quit, or a command as JSON."
)
WIPE = "\x1b[2J\x1b[3J\x1b[H"
"""Clears the scrollback as well as the screen."""


class TerminalSession:
    def __init__(self, client: BlockingClient, match: str, screen: Console) -> None:
        self._client = client
        self._match = match
        self._screen = screen
        opening = client.observe(match, since=0, until=1)
        created = opening.events[0]
        self._narrator = Narrator.opening(created | {"seats": opening.seats})
        self._people = [
            seat for seat, place in enumerate(opening.seats or ()) if "bot" not in place
        ]
        if not self._people:
            raise TurnlogError("every seat of this match is a bot's")
        self._heard: dict[int, int] = defaultdict(lambda: max(0, opening.version - 5))
        self._seat = self._people[0] if len(self._people) == 1 else None

    def run(self) -> bool:
        """True once the match has ended; False if they leave before that."""
        while True:
            update = self._next_turn()
            if update.result:
                self._show(self._people[0] if self._seat is None else self._seat)
                return True
            seat = self._seat
            if seat is None or seat not in update.waiting:
                seat = next(each for each in self._people if each in update.waiting)
                self._hand_over(seat)
            seen = self._show(seat)
            if seen.legal and not self._ask(seat, seen):
                return False

    def _next_turn(self) -> Reply:
        with contextlib.closing(self._client.follow(self._match, since=2**31, views=False)) as news:
            return next(each for each in news if each.result or {*each.waiting} & {*self._people})

    def _hand_over(self, seat: int) -> None:
        """Hide the last person's table before the next one sits down (rule C4 of clans)."""
        self._screen.file.write(WIPE if self._screen.is_terminal else "\n")
        self._screen.print(plain(f"Hand over to {self._narrator.marked(seat)}.", "bold"))
        input("Everyone else, look away. Press Enter when ready. ")
        self._seat = seat

    def _show(self, seat: int) -> Reply:
        seen = self._client.observe(self._match, seat, self._heard[seat])
        self._heard[seat] = seen.version
        view = self._narrator.typed(seen.view)
        self._screen.rule(plain(self._narrator.marked(seat)))
        self._screen.print(self._narrator.draw(view))
        for sentence in self._narrator.tell(seen.events, view):
            self._screen.print(plain(sentence))
        return seen

    def _ask(self, seat: int, seen: Reply) -> bool:
        labels = self._narrator.labels(seen.legal, self._narrator.typed(seen.view))
        forms = self._narrator.forms(seen.forms)
        first_form = len(labels) - len(forms)
        labels[first_form:] = map(form_label, forms)
        self._screen.print(plain(seen.prompt or "", "bold"))
        if seen.draw and seat not in seen.draw:
            self._screen.print(plain("A draw is on offer: type accept draw or decline draw."))
        if due := seen.deadlines[seat]:
            self._screen.print(plain(f"Answer by {datetime.fromtimestamp(due / 1000):%X}.", "dim"))
        self._list(labels, "", PAGE)
        while (typed := input("> ").strip()).lower() not in ("q", "quit"):
            if not typed and len(seen.legal) > 1 and len(seen.waiting) > 1:
                return True  # Show what the others have done meanwhile.
            command = self._understand(typed, seen.legal, labels)
            if command is None:
                continue
            for example, form in zip(seen.legal[first_form:], forms, strict=True):
                if command is example:  # An equal one that was typed as JSON is sent as it is.
                    command = example | filled_in(form, self._screen)
            error = self._client.send(self._match, command, seat=seat, expect=seen.version).error
            if error and error.code == "stale":
                self._screen.print(plain("The match had moved on, so that move was not made."))
            if error is None or error.code in ("stale", "match_over"):
                return True
            rule = f" (rule {error.rule})" if error.rule else ""
            self._screen.print(plain(f"Refused: {error.message}{rule}"))
        return False

    def _understand(self, typed: str, legal: list[Json], labels: list[str]) -> Json | None:
        if typed.isdecimal() and 1 <= int(typed[:9]) <= len(legal):
            return legal[int(typed[:9]) - 1]
        if not typed and len(legal) == 1:
            return legal[0]
        if typed.lower() in UNLISTED:
            return {"type": UNLISTED[typed.lower()]}
        if typed.startswith("{"):
            try:
                return msgspec.json.decode(typed, type=Json)
            except (ValueError, RecursionError) as error:
                self._screen.print(plain(f"That is not a command: {error}"))
                return None
        self._list(labels, "" if typed.lower() == "all" else typed, len(labels))
        return None

    def _list(self, labels: list[str], words: str, most: int) -> None:
        wanted = words.casefold().split()
        fitting = [
            f"{number:>3}. {label}"
            for number, label in enumerate(labels, 1)
            if all(word in label.casefold() for word in wanted)
        ]
        self._screen.print(Columns(map(plain, fitting[:most]), column_first=True, padding=(0, 2)))
        if not fitting:
            self._screen.print(
                plain(f"No choice has those words, and they run from 1 to {len(labels)}.")
            )
        elif len(fitting) > most:
            self._screen.print(plain(f"…and {len(fitting) - most} more."))
        self._screen.print(plain(HELP, "dim"))
