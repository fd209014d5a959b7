"""All that the live projections hold, for comparing them with a rebuild."""


def read_models(store):
    redis, found = store.redis, {}
    for keys in store.partitions:
        for table in map(keys.projections.table, ("views", "matches", "stats")):
            found[table] = redis.hgetall(table)
        found[keys.projections.table("index")] = redis.zrange(
            keys.projections.table("index"), 0, -1
        )
    found["ratings"] = redis.hgetall(store.keys.ratings.table("ratings"))
    found["ladder"] = redis.zrange(store.keys.ratings.table("ladder"), 0, -1)
    return found
