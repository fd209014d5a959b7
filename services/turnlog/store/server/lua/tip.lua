#!lua flags=no-writes
-- For some of a partition's aggregates: the version, head and note at one instant, and whether each
-- is resting. KEYS: heads, those that rest, then each one's log and notes. ARGV: the streams.
local call, tips = redis.call, {}
for index, stream in ipairs(ARGV) do
  local length = redis.pcall("LLEN", KEYS[2 * index + 1])
  tips[index] = {
    type(length) == "number" and math.max(0, length - 1) or 0,
    call("HGET", KEYS[1], stream) or "",
    call("HGET", KEYS[2 * index + 2], stream),
    call("ZSCORE", KEYS[2], stream),
  }
end
return tips
