#!lua flags=allow-oom
-- Keeps a process among its role's members, and drops those that have gone silent.
-- KEYS: the members, the partitions' needs.
-- ARGV: the server's time, this member, and its milliseconds to live.
local now = clock(ARGV[1])
local expiry = string.format("%d", now + ARGV[3])
redis.call("ZADD", KEYS[1], expiry, ARGV[2])
redis.call("ZREMRANGEBYSCORE", KEYS[1], "-inf", now)
-- A later expiry than ours dates from before the server's clock was stepped back.
redis.call("ZREMRANGEBYSCORE", KEYS[1], "(" .. expiry, "+inf")
return {redis.call("ZRANGE", KEYS[1], 0, -1), redis.call("HGETALL", KEYS[2])}
