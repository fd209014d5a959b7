#!lua flags=no-writes
-- A match's version and head at one instant. The version is 0 if its log is not here.
-- KEYS: heads, the log. ARGV: the match.
local length = redis.call("TYPE", KEYS[2]).ok == "list" and redis.call("LLEN", KEYS[2]) or 1
return {length - 1, redis.call("HGET", KEYS[1], ARGV[1]) or ""}
