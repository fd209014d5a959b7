-- Put before every script.

-- Lua cannot roll back, so a script asks whether its user may make each kind of write before it
-- makes the first.
local function permit(...)
  if not redis.acl_check_cmd(...) then
    error({err = "NOPERM this user may not run " .. (...)})
  end
end

-- The time in epoch milliseconds: the server's own, unless the caller dictates another.
local function clock(dictated)
  if dictated ~= "0" then return tonumber(dictated) end
  local time = redis.call("TIME")
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- A lease's token, or false if it has run out. One that has longer to live than any lease is given
-- dates from before the server's clock was stepped back, and counts as run out too.
local function holder(lease, now, lifetime)
  local expiry = redis.call("PEXPIRETIME", lease)
  return (expiry < 0 or (now < expiry and expiry <= now + lifetime)) and redis.call("GET", lease)
end

-- How many replicas are connected to this server and have loaded their first copy of its data.
local function replicas()
  return select(2, string.gsub(redis.call("INFO", "replication"), "state=online", ""))
end
