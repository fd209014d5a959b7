#!lua flags=allow-oom
-- Keeps a process among its role's members, and drops those that have gone silent.
-- KEYS: the members, the partitions' needs. ARGV: the time, this member, its milliseconds to live.
local now = clock(ARGV[1])
redis.call("ZADD", KEYS[1], now + ARGV[3], ARGV[2])
redis.call("ZREMRANGEBYSCORE", KEYS[1], "-inf", now)
return {now, redis.call("ZRANGE", KEYS[1], 0, -1), redis.call("HGETALL", KEYS[2])}
