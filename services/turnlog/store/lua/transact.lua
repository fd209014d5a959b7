#!lua
-- Checks every guard, then makes every write. Lua cannot roll back, so nothing is written first.
--
-- ARGV: the number of guards; each guard as its length, a read command and the expected answer;
-- then each write as its length and a command. KEYS declares every key that they touch.
-- Returns 0, or the number of the guard that failed.
local at = 2
for guard = 1, tonumber(ARGV[1]) do
  local last = at + tonumber(ARGV[at])
  local found = redis.call(unpack(ARGV, at + 1, last))
  if type(found) == "table" then
    for index = 1, #found do found[index] = found[index] or "" end
    found = table.concat(found, ",")
  end
  if tostring(found or "") ~= ARGV[last + 1] then return guard end
  at = last + 2
end
while at <= #ARGV do
  local last = at + tonumber(ARGV[at])
  redis.call(unpack(ARGV, at + 1, last))
  at = last + 1
end
return 0
