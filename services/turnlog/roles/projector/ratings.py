"""Rating finished matches, in the order of their results.

Each result keeps the ratings that its players had before it. So after a void, only the results from
that one on are rated again. That is done in drafts, which replace the ratings when they are ready.
"""

from collections.abc import Sequence

import msgspec

from turnlog.runtime.faults import report
from turnlog.store.archive.ratings import NAME, Ledger, Progress, Unrated
from turnlog.store.store import Store
from turnlog_domain.matches.messages import MatchResult
from turnlog_projections.ratings import rate, unrated

PAGE = 500
BREATHER_SECONDS = 0.02
"""Between full pages, so that other writers of a SQLite file get their turn."""

_result = msgspec.json.Decoder(MatchResult).decode


def advance(store: Store) -> int:
    """Rate a page of new results, and a page of old ones again. Returns how many there were."""
    if not store.archive.ratings.is_behind():
        return 0
    with store.archive.ratings.ledger() as ledger:
        rated, again_from, again = ledger.progress()
        if again is None and (voided := ledger.take_voids()) and voided <= rated:
            again_from = again = voided - 1
        fresh = ledger.results(rated, PAGE)
        _rate(store, ledger, fresh, is_draft=False, from_scratch=True)
        rated, old = fresh[-1].position if fresh else rated, []
        if again is not None:
            old = [each for each in ledger.results(again, PAGE) if each.position <= rated]
            _rate(store, ledger, old, is_draft=True, from_scratch=not again_from)
            if (again := old[-1].position if old else rated) == rated:
                ledger.publish_drafts(replace_all=not again_from)
                again_from = again = None
        ledger.set_progress(Progress(rated, again_from, again))
    return len(fresh) + len(old)


def start_again(store: Store) -> None:
    """Have every result rated again, while the ratings that there are go on serving."""
    with store.archive.ratings.ledger() as ledger:
        ledger.drop_drafts()
        ledger.set_progress(Progress(ledger.progress().rated, 0, 0))
    store.set_aside.remove(NAME, store.set_aside.all(NAME))


def _rate(
    store: Store, ledger: Ledger, page: Sequence[Unrated], *, is_draft: bool, from_scratch: bool
) -> None:
    """A player who has no rating yet starts from scratch, or from what the result had before."""
    results: list[tuple[Unrated, MatchResult]] = []
    for each in page:
        try:
            result = _result(each.body)
        except ValueError as error:
            store.set_aside.add(NAME, each.match, report(NAME, each.match, error))
        else:
            if result.rated and len(result.players) > 1 and None not in result.starters:
                results.append((each, result))
    players = (player for _, result in results for player in unrated(result))
    now, before = {each.key: each for each in ledger.ratings(players, is_draft=is_draft)}, {}
    for each, result in results:
        first = unrated(result) if from_scratch else each.rated_from
        after = before[each.position] = [now.get(rating.key, rating) for rating in first]
        try:
            after = after if each.is_voided else rate(after, result)
        except Exception as error:
            store.set_aside.add(NAME, each.match, report(NAME, each.match, error))
        now |= {rating.key: rating for rating in after}
    ledger.write(now.values(), before, is_draft=is_draft)
