#!lua flags=allow-oom
-- Takes or renews a lease, and notes when the role comes back from an outage.
-- KEYS: the lease, the partition's state.
-- ARGV: the server's time, the token, its milliseconds to live, "1" if it is new, and the role.
-- If the role's absence is an outage, these follow: the milliseconds that make a long outage, "1" if
-- the role is working, when it last failed to, the installation's time, and for how long no gateway has
-- been there. That outage is still going on, so each renewal moves its end.
local server, token, lifetime, role = clock(ARGV[1]), ARGV[2], tonumber(ARGV[3]), ARGV[5]
local held = holder(KEYS[1], server, lifetime)
if held ~= token and (held or ARGV[4] ~= "1") then return 0 end
redis.call("SET", KEYS[1], token, "PXAT", server + lifetime)

if ARGV[6] then
  local working, now = ARGV[7] == "1", tonumber(ARGV[9])
  local seen, interrupted, spared =
    unpack(redis.call("HMGET", KEYS[2], "seen:" .. role, "interrupted", "spared"))
  local away = now - (seen or now)
  if held and working and away <= lifetime then away = 0 end
  away = math.max(away, ARGV[10])
  if away > tonumber(ARGV[6]) then
    redis.call("HSET", KEYS[2], "resumed", now, "spared", math.max(spared or 0, now + away))
  end
  if working then redis.call("HSET", KEYS[2], "seen:" .. role, now) end
  local failed = ARGV[10] == "0" and ARGV[8] or ARGV[9]
  if tonumber(failed) > tonumber(interrupted or 0) then
    redis.call("HSET", KEYS[2], "interrupted", failed)
  end
end
return 1
