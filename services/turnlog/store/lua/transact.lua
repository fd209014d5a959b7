#!lua
-- Checks every guard, then makes every write. Lua cannot roll back, so nothing is written first.
--
-- ARGV: the number of guards; each guard as its length, a read command and the expected answer;
-- then each write as its length and a command. KEYS declares every key that they touch.
-- POST is a write of our own: a stream, then a body for each new entry.
-- Returns 0, or the number of the guard that failed.
local args, call = ARGV, redis.call
local at = 2
for guard = 1, tonumber(args[1]) do
  local last = at + args[at]
  local found = call(unpack(args, at + 1, last))
  if type(found) == "table" then
    for index = 1, #found do found[index] = found[index] or "" end
    found = table.concat(found, ",")
  end
  if tostring(found or "") ~= args[last + 1] then return guard end
  at = last + 2
end
local count = #args
while at <= count do
  local last = at + args[at]
  if args[at + 1] == "POST" then
    for index = at + 3, last do call("XADD", args[at + 2], "*", "body", args[index]) end
  else
    call(unpack(args, at + 1, last))
  end
  at = last + 1
end
return 0
