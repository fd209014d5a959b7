#!lua flags=no-writes
-- Reads all that a worker needs of one aggregate, at one instant, as the fields of a StoredLog.
-- KEYS: heads, the used marks, the log, the snapshot, the outcomes, the notes, the held commands.
-- ARGV: the stream, its mark, "1" to use a snapshot.
local head = redis.call("HGET", KEYS[1], ARGV[1])
local refused, kind = redis.pcall("LRANGE", KEYS[5], 0, -1), redis.call("TYPE", KEYS[3]).ok
local held = redis.call("LRANGE", KEYS[7], 0, -1)
-- With a head and no header, a match counts as damaged.
if refused.err or (not head and kind ~= "none") then return {"?", 0, {}, false, false, {}} end
if not head then
  return {false, redis.call("SISMEMBER", KEYS[2], ARGV[2]), refused, false, false, {}, false, held}
end

local snapshot, first = false, 1
if ARGV[3] == "1" then
  local stored = redis.pcall("HMGET", KEYS[4], "version", "data")
  if stored[2] and string.match(stored[1] or "", "^[1-9]%d?%d?%d?%d?%d?%d?%d?$") then
    snapshot, first = stored[2], stored[1]
  end
end
local note = redis.call("HGET", KEYS[6], ARGV[1])
if kind ~= "list" then return {head, 0, refused, false, false, {}, note, held} end
local header = redis.call("LINDEX", KEYS[3], 0)
local lines = redis.call("LRANGE", KEYS[3], first, -1)
return {head, 0, refused, header, snapshot, lines, note, held}
