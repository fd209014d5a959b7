#!lua flags=no-writes
-- Reads all that a worker needs of one aggregate, at one instant.
-- KEYS: heads, archived, the log, the snapshot, the outcomes, the notes.
-- ARGV: the stream, "1" to use a snapshot.
local head = redis.call("HGET", KEYS[1], ARGV[1])
local refused, kind = redis.pcall("LRANGE", KEYS[5], 0, -1), redis.call("TYPE", KEYS[3]).ok
-- With a head and no header, a match counts as damaged.
if refused.err or (not head and kind ~= "none") then return {"?", false, {}, false, false, {}} end
if not head then return {false, false, refused, false, false, {}} end

local snapshot, first = false, 1
if ARGV[2] == "1" then
  local stored = redis.pcall("HMGET", KEYS[4], "version", "data")
  if stored[2] and string.match(stored[1] or "", "^[1-9]%d?%d?%d?%d?%d?%d?%d?$") then
    snapshot, first = stored[2], stored[1]
  end
end
local place = redis.call("HGET", KEYS[2], ARGV[1])
local note = redis.call("HGET", KEYS[6], ARGV[1])
if kind ~= "list" then return {head, place, refused, false, false, {}, note} end
local header = redis.call("LINDEX", KEYS[3], 0)
local lines = redis.call("LRANGE", KEYS[3], first, -1)
return {head, place, refused, header, snapshot, lines, note}
