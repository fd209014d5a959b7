#!lua flags=allow-oom
-- Keeps a process among its role's members, and drops those that have gone silent.
-- KEYS: the members, the partitions' needs, when a gateway was last seen.
-- ARGV: the server's time, this member, and its milliseconds to live.
local now = clock(ARGV[1])
local expiry = string.format("%d", now + ARGV[3])
redis.call("ZADD", KEYS[1], expiry, ARGV[2])
redis.call("ZREMRANGEBYSCORE", KEYS[1], "-inf", now)
-- A later expiry than ours dates from before the server's clock was stepped back.
redis.call("ZREMRANGEBYSCORE", KEYS[1], "(" .. expiry, "+inf")
local members = redis.call("ZRANGE", KEYS[1], 0, -1)
return {members, redis.call("HGETALL", KEYS[2]), redis.call("GET", KEYS[3])}
