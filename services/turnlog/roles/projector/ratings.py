"""Rating finished matches, in the order of the results stream."""

import contextlib

import msgspec

from turnlog.runtime.faults import report
from turnlog.store.errors import RebuildError
from turnlog.store.reads.ratings import NAME, TABLES, RatingStore
from turnlog.store.store import Store
from turnlog_domain.matches.messages import MatchResult
from turnlog_projections.ratings import rate, unrated

PAGE = 500

_result = msgspec.json.Decoder(MatchResult).decode


def recompute(store: Store) -> bool:
    """After a void, rate a page of all results again without it. Says whether there is more to do.

    Every later rating of its players and their opponents depends on a match, so nothing less would
    leave the ladder as if it had never been played. The old ratings serve in the meantime.
    """
    voids, fresh = store.voids.count(), store.ratings.next_generation()
    if int(store.ratings.checkpoint().voids or 0) == voids:
        return False
    if not fresh.checkpoint().voids:
        fresh.start(voids)
    if advance(store, fresh) < PAGE:
        with contextlib.suppress(RebuildError):
            fresh.go_live(NAME, TABLES, fresh.checkpoint().last)
    return True


def advance(store: Store, ratings: RatingStore) -> int:
    """Rate the next results, and return how many there were."""
    checkpoint = ratings.checkpoint()
    entries = ratings.results(checkpoint.last, PAGE)
    if not entries:
        return 0
    results: list[MatchResult] = []
    set_aside: dict[str, str] = {}
    for entry in entries:
        try:
            result = _result(entry.body or b"")
        except ValueError as error:
            name = f"entry {entry.id.decode()}"
            set_aside[name] = report(NAME, name, error)
        else:
            if result.rated and len(result.players) > 1 and None not in result.players:
                results.append(result)
    voided = store.voids.of([each.match for each in results if int(checkpoint.voids or 0)])
    results = [result for result in results if result.match not in voided]
    before = ratings.current([each for result in results for each in unrated(result)])
    now = {each.key: each for each in before}
    for result in results:
        try:
            after = rate([now.get(each.key, each) for each in unrated(result)], result)
        except Exception as error:
            set_aside[result.match] = report(NAME, result.match, error)
        else:
            now |= {each.key: each for each in after}
    ratings.replace(before, now.values(), checkpoint, entries[-1].id, set_aside)
    return len(entries)
