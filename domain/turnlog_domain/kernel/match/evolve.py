"""How each of the kernel's own events changes a match's life cycle."""

from msgspec import UNSET

from turnlog_domain.kernel.contract.fold import Fold
from turnlog_domain.kernel.match.clocks import Countdown, SeatClock
from turnlog_domain.kernel.match.events import (
    ClocksRestarted,
    CountdownEnded,
    CountdownStarted,
    DrawAccepted,
    DrawDeclined,
    DrawOffered,
    Leaver,
    MatchAdjudicated,
    MatchCreated,
    MatchEnded,
    MatchPaused,
    MatchResumed,
    MatchStarted,
    Place,
    SeatHandedOver,
    SeatJoined,
    SeatResigned,
    SeatTimedOut,
    TimeAdded,
)
from turnlog_domain.kernel.match.lifecycle import Lifecycle
from turnlog_domain.kernel.match.offer import DrawOffer

fold = Fold[Lifecycle]()


@fold.on(MatchCreated)
def match_created(lifecycle: Lifecycle, event: MatchCreated) -> None:
    lifecycle.options = event.options
    lifecycle.labels = event.labels or {}
    lifecycle.clock = event.clock
    lifecycle.abort_unplayed = aborts = bool(event.abort_unplayed)
    if event.clock:
        lifecycle.clocks = [SeatClock.under(event.clock, aborts) for _ in event.seats]
    lifecycle.rate_guests = event.rate_guests is not False
    lifecycle.fixed_seats = bool(event.fixed_seats)
    lifecycle.first_mover = None if event.first_mover is UNSET else event.first_mover
    lifecycle.seeded, lifecycle.friendly = event.seeded, event.rated is False
    lifecycle.pool = event.pool or None
    lifecycle.private = bool(event.private)
    lifecycle.places = list(event.seats)
    lifecycle.bots = frozenset([seat for seat, place in enumerate(event.seats) if place.bot])
    lifecycle.left_open = frozenset([n for n, place in enumerate(event.seats) if not place.brings])
    lifecycle.entropy = [None] * len(event.seats)
    lifecycle.changed = [0] * len(event.seats)
    lifecycle.moves = [0] * len(event.seats)
    lifecycle.deadlines = (None,) * len(event.seats)


@fold.on(SeatJoined)
def seat_joined(lifecycle: Lifecycle, event: SeatJoined) -> None:
    place = lifecycle.places[event.seat]
    lifecycle.places[event.seat] = Place(event.player, place.bot, event.brings or place.brings)
    lifecycle.entropy[event.seat] = event.entropy


@fold.on(MatchStarted)
def match_started(lifecycle: Lifecycle, event: MatchStarted) -> None:
    lifecycle.started = True


@fold.on(SeatResigned)
def seat_resigned(lifecycle: Lifecycle, event: SeatResigned) -> None:
    lifecycle.resigned += (event.seat,)
    lifecycle.draw = None


@fold.on(DrawOffered)
def draw_offered(lifecycle: Lifecycle, event: DrawOffered) -> None:
    lifecycle.draw = DrawOffer(lifecycle.version + 1, (event.seat,))
    lifecycle.draw_offers += ((event.seat, lifecycle.draw.version),)


@fold.on(DrawAccepted)
def draw_accepted(lifecycle: Lifecycle, event: DrawAccepted) -> None:
    if lifecycle.draw:  # A bare match may be folding a game's own event of this name.
        lifecycle.draw.agreed += (event.seat,)


@fold.on(DrawDeclined)
def draw_declined(lifecycle: Lifecycle, event: DrawDeclined) -> None:
    lifecycle.draw = None


@fold.on(SeatHandedOver)
def seat_handed_over(lifecycle: Lifecycle, event: SeatHandedOver) -> None:
    seat, place = event.seat, lifecycle.places[event.seat]
    lifecycle.left += (Leaver(seat, place.player),)
    lifecycle.places[seat] = Place(event.player, event.bot, place.brings)
    lifecycle.bots = lifecycle.bots | {seat} if event.bot else lifecycle.bots - {seat}
    lifecycle.changed[seat] = lifecycle.version + 1  # So a move that was on its way is stale.
    lifecycle.draw = None
    if lifecycle.clocks:
        lifecycle.clocks[seat].silences = 0
        lifecycle.clocks[seat].restart()


@fold.on(SeatTimedOut)
def seat_timed_out(lifecycle: Lifecycle, event: SeatTimedOut) -> None:
    lifecycle.unanswered += 1
    lifecycle.draw = None
    lifecycle.clocks[event.seat].silences += 1


@fold.on(ClocksRestarted)
def clocks_restarted(lifecycle: Lifecycle, event: ClocksRestarted) -> None:
    for clock in lifecycle.clocks:
        clock.restart()
    if lifecycle.countdown:  # The commit before is the last sign that the service was there.
        lifecycle.countdown.stop(lifecycle.at)


@fold.on(CountdownStarted)
def countdown_started(lifecycle: Lifecycle, event: CountdownStarted) -> None:
    lifecycle.countdown = Countdown(1000 * event.seconds)


@fold.on(CountdownEnded)
def countdown_ended(lifecycle: Lifecycle, event: CountdownEnded) -> None:
    lifecycle.countdown, lifecycle.deadlines = None, (None,) * len(lifecycle.places)


@fold.on(MatchPaused)
def match_paused(lifecycle: Lifecycle, event: MatchPaused) -> None:
    lifecycle.paused = True


@fold.on(MatchResumed)
def match_resumed(lifecycle: Lifecycle, event: MatchResumed) -> None:
    lifecycle.paused = False


@fold.on(TimeAdded)
def time_added(lifecycle: Lifecycle, event: TimeAdded) -> None:
    lifecycle.clocks[event.seat].add(1000 * event.seconds)


@fold.on(MatchAdjudicated)
def match_adjudicated(lifecycle: Lifecycle, event: MatchAdjudicated) -> None:
    lifecycle.played = True


@fold.on(MatchEnded)
def match_ended(lifecycle: Lifecycle, event: MatchEnded) -> None:
    lifecycle.outcome, lifecycle.paused, lifecycle.draw = event.outcome, False, None
    countdown_ended(lifecycle, CountdownEnded(expired=False))
