#!lua flags=no-writes
-- An aggregate's version, head and note at one instant, and whether it is resting.
-- KEYS: heads, the log, the notes, those that rest. ARGV: the stream.
local length = redis.call("TYPE", KEYS[2]).ok == "list" and redis.call("LLEN", KEYS[2]) or 1
return {
  length - 1,
  redis.call("HGET", KEYS[1], ARGV[1]) or "",
  redis.call("HGET", KEYS[3], ARGV[1]),
  redis.call("ZSCORE", KEYS[4], ARGV[1]),
}
