"""The partitions of a turn share one call, and each stands or falls by itself."""

import pytest
from redis import ResponseError

from tests.support.stepping import commit
from turnlog.store.logs.commits import Refused
from turnlog.store.queues.command_queue import Position


def units(store, *leases):
    for number, lease in enumerate(leases):
        unit = store.commits.begin(number)
        unit.fence(lease, Position(b"", 0))
        unit.append("m", [b"line"], "head")
        unit.close(10)
        yield unit


def logged(store):
    return [store.database.redis.exists(keys.log("m")) for keys in store.database.partitions[:2]]


def test_a_partition_that_has_lost_its_lease_stops_no_other(bare):
    assert commit(bare.store, units(bare.store, "lost", "")) == [Refused.DISPLACED, []]
    assert logged(bare.store) == [0, 1]


def test_a_partition_whose_commit_fails_stops_no_other(bare):
    bare.store.database.redis.set(bare.store.database.partitions[0].state, "no hash")
    with pytest.raises(ResponseError, match="WRONGTYPE"):
        commit(bare.store, units(bare.store, "", ""))
    assert logged(bare.store) == [0, 1]
