"""Small words that the games' tests share."""

import msgspec
import pytest

from turnlog.testing import LocalMatch
from turnlog_domain.kernel import FaultsError


def of_type(events, kind):
    return [event for event in events if isinstance(event, kind)]


def only(events, kind):
    (event,) = of_type(events, kind)
    return event


def as_json(value):
    """As it would be read from a file, with no struct or tuple left."""
    return msgspec.json.decode(msgspec.json.encode(value))


def faults_in(load, *args, **kwargs):
    """Each fault, as "place: cause", for which `load` refuses its arguments."""
    with pytest.raises(FaultsError) as refused:
        load(*args, **kwargs)
    return [str(fault) for fault in refused.value.faults]


def played_against(plan, bot, name, seat, seed):
    """A finished match, in which the bot had this seat and the other seat followed the plan."""
    table = LocalMatch(name, seed=seed, dice=())
    while not table.over:
        asked = table.waiting[0]
        table.play(asked, table.choice(seat, bot) if asked == seat else plan(table, asked))
    return table
