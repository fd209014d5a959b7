#!lua flags=allow-oom
-- Takes or renews a lease, and notes when the role comes back from an outage.
-- KEYS: the lease, the partition's state.
-- ARGV: the time, the token, its milliseconds to live, "1" if it is new, and the role. If the role's
-- absence is an outage: the milliseconds that make a long one, "1" if it is working, and when it
-- last failed to.
local now, token, role = clock(ARGV[1]), ARGV[2], ARGV[5]
local holder = redis.call("GET", KEYS[1])
local expiry = redis.call("PEXPIRETIME", KEYS[1])
if expiry >= 0 and expiry <= now then holder = false end
if holder ~= token and (holder or ARGV[4] ~= "1") then return 0 end
redis.call("SET", KEYS[1], token, "PXAT", now + ARGV[3])

if ARGV[6] then
  local working = ARGV[7] == "1"
  local seen, interrupted = unpack(redis.call("HMGET", KEYS[2], "seen:" .. role, "interrupted"))
  if not (holder and working) and seen and now - seen > tonumber(ARGV[6]) then
    redis.call("HSET", KEYS[2], "resumed", now)
  end
  if working then redis.call("HSET", KEYS[2], "seen:" .. role, now) end
  if tonumber(ARGV[8]) > tonumber(interrupted or 0) then
    redis.call("HSET", KEYS[2], "interrupted", ARGV[8])
  end
end
return 1
