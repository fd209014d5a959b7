"""All that the live projections hold, for comparing them with a rebuild."""

from collections import Counter


def read_models(service):
    """Counters are added up, since a repartition leaves them where they were counted."""
    redis, found, stats = service.redis, {}, Counter()
    for table in (keys.projections.table for keys in service.partitions):
        found[table("matches")] = redis.hgetall(table("matches"))
        found[table("index")] = redis.zrange(table("index"), 0, -1)
        stats.update({name: int(count) for name, count in redis.hgetall(table("stats")).items()})
    found["stats"] = {name: count for name, count in stats.items() if count}
    found["ratings"] = redis.hgetall(service.keys.ratings.table("ratings"))
    found["ladder"] = redis.zrange(service.keys.ratings.table("ladder"), 0, -1)
    return found
