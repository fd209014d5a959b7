"""Partners in words, for the terminal and the browser."""

from collections.abc import Sequence

from turnlog.fronts import Front
from turnlog_domain.kernel import Command, Event

from . import CardPlayed, GiftChosen, GiftReceived, Give, Play, TrickTaken, View, partner


class PartnersFront(Front[View]):
    def tell(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        match event:
            case GiftChosen(seat, cards):
                return f"{names[seat]} chooses {' and '.join(cards)} for {names[partner(seat)]}."
            case GiftReceived(seat, cards):
                return f"{names[seat]} receives {' and '.join(cards)}."
            case CardPlayed(seat, card):
                return f"{names[seat]} plays {card}."
            case TrickTaken(seat):
                return f"{names[seat]} takes the trick."
        return None

    def label(self, command: Command, view: View) -> str:
        if isinstance(command, Give):
            return f"Give {' and '.join(command.cards)}"
        assert isinstance(command, Play)
        return f"Play {command.card}"
