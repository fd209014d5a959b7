"""Rating finished matches, in the order of the results stream."""

import msgspec

from turnlog.roles.health import report
from turnlog.store.ratings import NAME, RatingStore
from turnlog_projections.ratings import rate, unrated
from turnlog_projections.results import MatchResult

PAGE = 500

_result = msgspec.json.Decoder(MatchResult).decode


def advance(ratings: RatingStore) -> int:
    """Rate the next results, and return how many there were."""
    checkpoint = ratings.checkpoint()
    entries = ratings.results(checkpoint, PAGE)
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
    before = ratings.current([each for result in results for each in unrated(result)])
    now = {each.key: each for each in before}
    for result in results:
        try:
            after = rate([now.get(each.key, each) for each in unrated(result)], result)
        except Exception as error:
            set_aside[result.match] = report(NAME, result.match, error)
        else:
            now |= {each.key: each for each in after}
    ratings.replace(before, now.values(), (checkpoint, entries[-1].id), set_aside)
    return len(entries)
