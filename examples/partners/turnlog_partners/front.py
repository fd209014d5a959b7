"""Partners in words. It has no table of its own, so the browser shows the plain one."""

from collections.abc import Sequence

from turnlog.fronts import Front
from turnlog_domain.kernel import CardsDrawn, Command, Event
from turnlog_partners import CardPlayed, CardsChosen, PassCards, PlayCard, TrickTaken, View


class PartnersFront(Front[View]):
    def tell(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        match event:
            case CardsDrawn(seat, _, cards) if cards:
                return f"{names[seat]} gets {', '.join(cards)}."
            case CardsChosen(seat):
                return f"{names[seat]} has chosen two cards."
            case CardPlayed(seat, card):
                return f"{names[seat]} plays {card}."
            case TrickTaken(seat):
                return f"{names[seat]} takes the trick."
        return None

    def label(self, command: Command, view: View) -> str:
        if isinstance(command, PassCards):
            return f"Pass {' and '.join(command.cards)}"
        assert isinstance(command, PlayCard)
        return f"Play {command.card}"
