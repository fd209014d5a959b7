#!lua
-- Returns the timers that are due, and puts them off, so that they are sent again until a worker's
-- commit removes them. While the worker is far behind or away, sending them would only swell its queue.
-- KEYS: the timers, the commands. ARGV: the most timers, the milliseconds to put them off, the most commands.
if redis.call("XLEN", KEYS[2]) > tonumber(ARGV[3]) then return {} end
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local due = redis.call("ZRANGE", KEYS[1], "-inf", now, "BYSCORE", "LIMIT", 0, ARGV[1])
for _, timer in ipairs(due) do
  redis.call("ZADD", KEYS[1], now + ARGV[2], timer)
end
return due
