#!lua flags=allow-oom
-- Checks every guard, then makes every write. Lua cannot roll back, so nothing is written first.
--
-- ARGV: the number of guards; each guard as its length, a read command and the expected answer;
-- then each write as its length and a command. KEYS declares every key that they touch.
-- POST is a write of our own: a stream, about the most entries that it keeps, the milliseconds that
-- it keeps them or 0, then a body for each new entry. A key that is no stream fails nobody else.
-- Returns 0, or the number of the guard that failed.
--
-- It runs on a full server, where senders' XADD is refused: only we can drain the queue and archive.
local args, call = ARGV, redis.call

local function post(first, last)
  local stream, most, millis, id = args[first], args[first + 1], args[first + 2], nil
  for index = first + 3, last do id = call("XADD", stream, "*", "body", args[index]) end
  call("XTRIM", stream, "MAXLEN", "~", most)
  if millis ~= "0" then
    call("XTRIM", stream, "MINID", string.format("%d", string.match(id, "%d+") - millis))
    call("PEXPIRE", stream, millis)
  end
end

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
local count, permitted, ahead = #args, {}, at
while ahead <= count do
  local name, last = args[ahead + 1], ahead + args[ahead]
  if not permitted[name] then
    permitted[name] = true
    if name == "POST" then
      permit("XADD", args[ahead + 2], "*", "body", "")
      permit("XTRIM", args[ahead + 2], "MAXLEN", 0)
      permit("PEXPIRE", args[ahead + 2], 0)
    else
      permit(unpack(args, ahead + 1, last))
    end
  end
  ahead = last + 1
end
while at <= count do
  local last = at + args[at]
  if args[at + 1] == "POST" then
    pcall(post, at + 2, last)
  else
    call(unpack(args, at + 1, last))
  end
  at = last + 1
end
return 0
