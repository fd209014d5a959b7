#!lua flags=allow-oom
-- Keeps a process among its role's members, and drops those that have gone silent.
-- KEYS: the members, the partitions' needs. ARGV: this member, its milliseconds to live.
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call("ZADD", KEYS[1], now + ARGV[2], ARGV[1])
redis.call("ZREMRANGEBYSCORE", KEYS[1], "-inf", now)
return {now, redis.call("ZRANGE", KEYS[1], 0, -1), redis.call("HGETALL", KEYS[2])}
