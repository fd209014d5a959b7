#!lua
-- Returns the timers that are due, and puts them off, so that they are sent again unless a worker's
-- commit removes them first. Timed effects are scored 0, and come first.
-- KEYS: the timers, the commands.
-- ARGV: the time, the milliseconds to put them off, the most effects, the most other timers, and
-- the server's own time.
local now, later = tonumber(ARGV[1]), tonumber(ARGV[2])

-- While the worker is this far behind, what was sent before may still be waiting its turn.
local oldest = redis.call("XRANGE", KEYS[2], "-", "+", "COUNT", 1)[1]
if oldest and clock(ARGV[5]) - string.match(oldest[1], "%d+") > later * 2 / 3 then return {} end

local due = redis.call("ZRANGE", KEYS[1], "-inf", 0, "BYSCORE", "LIMIT", 0, ARGV[3])
local most = tonumber(ARGV[4])
if most > 0 then
  -- Fill a short queue, and only trickle into a long one.
  local room = math.max(most - redis.call("XLEN", KEYS[2]), 1)
  for _, timer in ipairs(redis.call("ZRANGE", KEYS[1], "(0", now, "BYSCORE", "LIMIT", 0, room)) do
    due[#due + 1] = timer
  end
end
local scored = {}
for index, timer in ipairs(due) do
  scored[2 * index - 1], scored[2 * index] = now + later, timer
end
if due[1] then redis.call("ZADD", KEYS[1], unpack(scored)) end
return due
