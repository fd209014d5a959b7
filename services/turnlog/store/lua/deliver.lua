#!lua
-- Adds entries to a capped stream.
-- KEYS: the stream. ARGV: the most entries, the milliseconds that they are kept or 0, the bodies.
local id
for index = 3, #ARGV do
  id = redis.call("XADD", KEYS[1], "*", "body", ARGV[index])
end
redis.call("XTRIM", KEYS[1], "MAXLEN", "~", ARGV[1])
if ARGV[2] ~= "0" then
  local oldest = tonumber(string.match(id, "%d+")) - tonumber(ARGV[2])
  redis.call("XTRIM", KEYS[1], "MINID", string.format("%d", oldest))
  redis.call("PEXPIRE", KEYS[1], ARGV[2])
end
return 0
