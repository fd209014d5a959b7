"""A match: the fold of its log. `decider` decides what is added to it."""

from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Raw

from turnlog_domain.kernel.content.packs import Content
from turnlog_domain.kernel.contract.data import Command, Data, Event, Viewer, known
from turnlog_domain.kernel.contract.dice import Dice
from turnlog_domain.kernel.contract.forms import Form
from turnlog_domain.kernel.contract.game import Game, Setup
from turnlog_domain.kernel.contract.steps import Step
from turnlog_domain.kernel.contract.table import Table
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.chain import Chain, commitment, dice_key
from turnlog_domain.kernel.log.records import FORMAT, KERNEL, Commit, Header, Sealer, head_of
from turnlog_domain.kernel.match import evolve
from turnlog_domain.kernel.match.codec import codec_of, union
from turnlog_domain.kernel.match.events import MatchCreated, MatchStarted
from turnlog_domain.kernel.match.lifecycle import Lifecycle
from turnlog_domain.kernel.versions import VERSIONS, Rulings

S = TypeVar("S")

LONGEST = 32 << 20
"""The bytes of commits at which a match is cut short: half of what can be archived and audited."""

Shown = dict[Viewer, Raw]
"""For each viewer, the JSON of a commit's events as it sees them."""

_encode = msgspec.json.Encoder().encode
_NOTHING = Raw(b"[]")
_common_handlers = evolve.fold.handlers
_any_commit = msgspec.json.Decoder(Commit[Raw, Raw]).decode
_common_event = msgspec.json.Decoder[Event](union(_common_handlers)).decode


class BareMatch:
    """A match without its game: enough to list it, export it and abort it."""

    __slots__ = ("_chain", "header", "lifecycle", "sealer")

    def __init__(self, header: Header) -> None:
        self.header = header
        self.lifecycle = Lifecycle()
        self.sealer: Sealer | None = None
        """Whoever decides for the match sets this, or its log will be unsealed."""
        self._chain: Chain | None = None

    @property
    def chain(self) -> Chain:
        """Keyed on first use, since folding never needs it."""
        if self._chain is None:
            self._chain = Chain(bytes.fromhex(self.header.secret))
        return self._chain

    @property
    def head(self) -> str:
        """What the next commit is linked to. The chain starts from the header."""
        return self.lifecycle.head or self.chain.link("", canonical(self.header))

    @property
    def rulings(self) -> Rulings:
        return VERSIONS[self.header.kernel]

    @property
    def is_full(self) -> bool:
        return self.lifecycle.length >= LONGEST and self.rulings.bounds_length

    def evolve(self, event: Event) -> None:
        evolve.fold(self.lifecycle, event)

    def check(self, line: bytes, events: Sequence[Event]) -> Shown:
        """Raise unless a new commit can be stored and shown, and give what each viewer sees."""
        return _shown_to((None, *range(len(self.lifecycle.places))), events)

    def read(self, lines: Iterable[bytes]) -> None:
        """Fold stored commits as far as they can be made out, passing over a game's own events."""
        for line in lines:
            try:
                commit = _any_commit(line)
            except ValueError:
                self.lifecycle.version += 1
                self.lifecycle.head = head_of(line)
                continue
            for raw in commit.events:
                try:
                    self.evolve(_common_event(raw))
                except (msgspec.ValidationError, IndexError):
                    continue
            if self.lifecycle.places:
                self.lifecycle.close(commit, commit.head, len(line))
            else:
                self.lifecycle.version, self.lifecycle.head = commit.version, commit.head


class Match(BareMatch, Generic[S]):
    __slots__ = ("_dice_key", "codec", "content", "game", "standing", "state")

    def __init__(self, header: Header, game: Game[S], content: Content) -> None:
        super().__init__(header)
        self.game = game
        self.content = content
        self.codec = codec_of(game)
        self.state: S | None = None
        self.standing: tuple[int, Step[S] | None] = (0, None)
        """The version of the last commit that was decided here, and the step that it led to."""
        self._dice_key = b""

    @classmethod
    def new(
        cls, name: str, game: Game[S], content: Content, secret: bytes, rules: int | None = None
    ) -> "Match[S]":
        """A match at version 0, ready for its CreateMatch. By default it has the newest rules."""
        fixed = (rules or game.rules[-1], content.hash, commitment(secret), secret.hex())
        return cls(Header(FORMAT, name, game.name, *fixed, KERNEL), game, content)

    def setup(self) -> Setup[Any, Any]:
        header, seats = self.header, len(self.lifecycle.places)
        options = msgspec.convert(self.lifecycle.options, self.game.options_type)
        return Setup(header.rules, self.content, options, seats, header.kernel)

    def evolve(self, event: Event) -> None:
        if type(event) not in _common_handlers:
            self.game.fold(known(self.state), event)
            return
        _common_handlers[type(event)](self.lifecycle, event)
        if type(event) is MatchStarted:
            self.state = self.game.initial(self.setup())

    def apply(self, commits: Iterable[Commit[Command, Event]]) -> None:
        for commit in commits:
            self._apply(commit, len(_encode(commit)))

    def read(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            self._apply(self.codec.commit(line), len(line))

    def _apply(self, commit: Commit[Command, Event], length: int) -> None:
        handlers: dict[type[Event], Any] = self.game.fold.handlers
        for event in commit.events:
            if (kind := type(event)) in handlers:
                handlers[kind](self.state, event)
            else:
                self.evolve(event)
        self.lifecycle.close(commit, commit.head, length)

    def table(self) -> Table[S]:
        """The started game, with the dice of the next commit."""
        if not self._dice_key:
            entropy = [known(each) for each in self.lifecycle.entropy]
            self._dice_key = dice_key(bytes.fromhex(self.header.secret), entropy)
        dice, (version, step) = Dice(self._dice_key, self.lifecycle.streams + 1), self.standing
        is_current = version == self.lifecycle.version
        return Table(self.game, known(self.state), dice, step if is_current else None)

    def view(self, viewer: Viewer) -> Data | None:
        return None if self.state is None else self.game.view(self.state, viewer)

    def views(self, viewers: Sequence[Viewer]) -> Sequence[Data | None]:
        if len(viewers) == 1 or self.state is None:
            return [self.view(viewer) for viewer in viewers]
        return self.game.views(self.state, viewers)

    def ask(self, viewer: Viewer) -> tuple[str | None, list[Command]]:
        """What the viewer is being asked, and its legal answers."""
        prompt, legal, _ = self.offer(viewer)
        return prompt, list(legal)

    def offer(self, viewer: Viewer) -> tuple[str | None, Sequence[Command], Sequence[Form]]:
        """What `ask` gives, and the viewer's forms."""
        if viewer is None or viewer not in self.lifecycle.waiting:
            return None, (), ()
        table = self.table()
        legal, forms = table.offer(viewer)
        return known(table.question(viewer)).prompt, legal, forms

    def check(self, line: bytes, events: Sequence[Event]) -> Shown:
        """It must also read back, or the match could never be loaded again."""
        viewers = (None, *range(len(self.lifecycle.places)))
        for seat in self.codec.commit(line).waiting:
            if seat not in viewers:
                raise ValueError("the game asks a seat that the match does not have")
        if self.codec.secret_events.isdisjoint(map(type, events)):
            return dict.fromkeys(viewers, Raw(_encode(events)))
        return _shown_to(viewers, events)


def seen(events: Iterable[Event], viewer: Viewer) -> list[Event]:
    return [shown for event in events if (shown := event.seen_by(viewer)) is not None]


def _shown_to(viewers: Iterable[Viewer], events: Sequence[Event]) -> Shown:
    """A viewer who sees the same as the one before shares that encoding."""
    shown, last, encoded = {}, list[Event](), _NOTHING
    for viewer in viewers:
        visible = []
        for event in events:
            if (copy := event.seen_by(viewer)) is event or isinstance(copy, Event):
                visible.append(copy)
            elif copy is not None:
                raise TypeError("`seen_by` must give an event or None")
        if visible != last:
            last, encoded = visible, Raw(_encode(visible))
        shown[viewer] = encoded
    return shown


def creation_in(first_commit: bytes) -> MatchCreated:
    """What everyone may know of how a match was set up."""
    created = _common_event(_any_commit(first_commit).events[0]).seen_by(None)
    assert isinstance(created, MatchCreated)
    return created
