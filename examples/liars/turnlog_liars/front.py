"""Liars in words. The gateway serves the `table` folder beside this file as its browser table."""

from collections.abc import Sequence

from turnlog.fronts import Front
from turnlog_domain.kernel import Command, Event
from turnlog_liars import Bid, BidCalled, BidMade, View


class LiarsFront(Front[View]):
    """It has no `draw` of its own, so a terminal shows the view as a list of fields."""

    def tell(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        match event:
            case BidMade(seat, count, face):
                return f"{names[seat]} bids {count} × {face}."
            case BidCalled(cups, loser):
                shown = " and ".join("-".join(map(str, cup)) for cup in cups)
                return f"The bid is called. The cups hold {shown}, so {names[loser]} loses a die."
        return None

    def label(self, command: Command, view: View) -> str:
        if isinstance(command, Bid):
            return f"Bid {command.count} × {command.face}"
        return "Call the bid"
