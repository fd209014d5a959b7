-- A transaction checks every guard, then makes every write. Lua cannot roll back, so nothing is
-- written first.
--
-- Its arguments: the number of guards; each guard as its length, a read command and the expected
-- answer; then each write as its length and a command. KEYS declares every key that they touch. The
-- read REPLICAS is our own, and counts the replicas that are connected.
local args, call = ARGV, redis.call
local unheard, connected

local function post(first, last)
  local stream, most, millis, id = args[first], args[first + 1], args[first + 2], nil
  for index = first + 3, last do id = call("XADD", stream, "*", "body", args[index]) end
  call("XTRIM", stream, "MAXLEN", "~", most)
  if millis ~= "0" then
    call("XTRIM", stream, "MINID", string.format("%d", string.match(id, "%d+") - millis))
    call("PEXPIRE", stream, millis)
  end
end

-- These writes are our own. Each has a check of the rights that it needs, and the write itself.
local own = {
  -- A stream, about the most entries that it keeps, the milliseconds that it keeps them or 0, then a
  -- body for each new entry. A key that is no stream fails nobody else.
  POST = {
    function(first)
      permit("XADD", args[first], "*", "body", "")
      permit("XTRIM", args[first], "MAXLEN", 0)
      permit("PEXPIRE", args[first], 0)
    end,
    function(first, last) pcall(post, first, last) end,
  },
  -- A stream, the set of names that it has an entry for, then pairs of a name and a body.
  POSTONCE = {
    function(first)
      permit("XADD", args[first], "*", "body", "")
      permit("SADD", args[first + 1], "")
    end,
    function(first, last)
      for index = first + 2, last, 2 do
        if call("SADD", args[first + 1], args[index]) == 1 then
          call("XADD", args[first], "*", "body", args[index + 1])
        end
      end
    end,
  },
  -- A stream, and the id of the last entry to drop. The rest get fresh ids from the server's clock.
  RENUMBER = {
    function(first)
      permit("XADD", args[first], "*", "body", "")
      permit("DEL", args[first])
    end,
    function(first, last)
      local entries = call("XRANGE", args[first], args[last], "+")
      call("DEL", args[first])
      for _, entry in ipairs(entries) do
        if entry[1] ~= args[last] then call("XADD", args[first], "*", unpack(entry[2])) end
      end
    end,
  },
  -- A channel of this slot, and a message.
  PUSH = {
    function(first) permit("SPUBLISH", args[first], "") end,
    function(first, last)
      if call("SPUBLISH", args[first], args[last]) == 0 then unheard[#unheard + 1] = args[first] end
    end,
  },
}

local permitted = {}

-- Returns the number of the guard that failed, or else 0, or the channels that nobody heard a PUSH on.
local function transact(first, count)
  local start = first + 1
  for guard = 1, tonumber(args[first]) do
    local last, found = start + args[start], nil
    if args[start + 1] == "REPLICAS" then
      connected = connected or replicas()
      found = connected
    else
      found = call(unpack(args, start + 1, last))
    end
    if type(found) == "table" then
      for index = 1, #found do found[index] = found[index] or "" end
      found = table.concat(found, ",")
    end
    if tostring(found or "") ~= args[last + 1] then return guard end
    start = last + 2
  end

  local at = start
  while at <= count do
    local name, last = args[at + 1], at + args[at]
    if not permitted[name] then
      if own[name] then own[name][1](at + 2) else permit(unpack(args, at + 1, last)) end
      permitted[name] = true
    end
    at = last + 1
  end

  at, unheard = start, {}
  while at <= count do
    local name, last = args[at + 1], at + args[at]
    if own[name] then own[name][2](at + 2, last) else call(unpack(args, at + 1, last)) end
    at = last + 1
  end
  return unheard[1] and unheard or 0
end
