#!lua flags=allow-oom
-- Keeps the installation's time, which is the server's clock plus an offset. The offset takes up
-- any step of that clock, so that the time never goes back, and never jumps for a passing mistake.
--
-- KEYS: the meta hash.
-- ARGV: the server's time, the time by the caller's stopwatch, and "1" if the caller is sure of it.
-- A caller with no stopwatch gives "", and then only reads.
-- Returns the time and the offset, or nothing if the caller must read its stopwatch again.
local STEP_MS, SETTLE_MS, SLOWING = 1000, 300000, 0.1

local server, expected = clock(ARGV[1]), tonumber(ARGV[2])
local stored = redis.call("HMGET", KEYS[1], "format", "time", "time_offset", "time_stepped")
local latest, stepped = tonumber(stored[2] or server), tonumber(stored[4] or 0)
local now = server + tonumber(stored[3] or 0)
if not (stored[1] and expected) then
  now = math.max(now, latest)
  return {now, now - server}
end

if now < latest - STEP_MS then
  now, stepped = latest, latest
elseif now > math.max(latest, expected) + STEP_MS then
  -- No role saw this time pass. It is a step, unless this call was held up on its way.
  if ARGV[3] ~= "1" then return {} end
  now = math.max(latest, expected)
  stepped = now
end

if now < server and (server - now <= STEP_MS or now - stepped > SETTLE_MS) then
  now = server
elseif now > server then
  -- Commits cannot be dated earlier than those before them, so run slow until the server catches up.
  now = math.max(server, now - math.floor(SLOWING * math.max(0, now - latest)))
end

local function digits(number) return string.format("%d", number) end
redis.call("HSET", KEYS[1],
  "time", digits(now), "time_offset", digits(now - server), "time_stepped", digits(stepped))
return {now, now - server}
