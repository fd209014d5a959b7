"""Events that games with hidden hands have in common."""

from turnlog_domain.kernel.contract.data import Event, Viewer


class Private(Event, frozen=True):
    """The base of events that are seen by their own seat alone."""

    seat: int

    def seen_by(self, viewer: Viewer) -> Event | None:
        return self if viewer == self.seat else None


class CardsDrawn(Event, frozen=True):
    """For cards that go by their names. Other viewers learn only the count."""

    seat: int
    count: int
    cards: tuple[str, ...] = ()

    def seen_by(self, viewer: Viewer) -> Event:
        return self if viewer == self.seat else CardsDrawn(self.seat, self.count)

    def reveals_to(self, viewer: Viewer) -> bool:
        return viewer == self.seat
