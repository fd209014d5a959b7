"""All that the live projections hold, for comparing them with a rebuild."""


def read_models(service):
    redis, found = service.redis, {}
    for keys in service.partitions:
        for table in map(keys.projections.table, ("matches", "stats")):
            found[table] = {name: n for name, n in redis.hgetall(table).items() if n != b"0"}
        found[keys.projections.table("index")] = redis.zrange(
            keys.projections.table("index"), 0, -1
        )
    found["ratings"] = redis.hgetall(service.keys.ratings.table("ratings"))
    found["ladder"] = redis.zrange(service.keys.ratings.table("ladder"), 0, -1)
    return found
