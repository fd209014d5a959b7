#!lua flags=allow-oom
-- Takes or renews a lease, and notes when the role comes back from an outage.
-- KEYS: the lease, the partition's state.
-- ARGV: the token, the milliseconds to live, "1" if it is a new token, the role, the milliseconds
-- that count as an outage or "" if this role's absence is none, "1" if the role is working, and
-- when it last failed to.
local holder = redis.call("GET", KEYS[1])
if holder ~= ARGV[1] and (holder or ARGV[3] ~= "1") then return 0 end
redis.call("SET", KEYS[1], ARGV[1], "PX", ARGV[2])

if ARGV[5] ~= "" then
  local time = redis.call("TIME")
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local seen = redis.call("HGET", KEYS[2], "seen:" .. ARGV[4])
  local working = ARGV[6] == "1"
  if not (holder and working) and seen and now - seen > tonumber(ARGV[5]) then
    redis.call("HSET", KEYS[2], "resumed", now)
  end
  if working then redis.call("HSET", KEYS[2], "seen:" .. ARGV[4], now) end
  if tonumber(ARGV[7]) > tonumber(redis.call("HGET", KEYS[2], "interrupted") or 0) then
    redis.call("HSET", KEYS[2], "interrupted", ARGV[7])
  end
end
return 1
