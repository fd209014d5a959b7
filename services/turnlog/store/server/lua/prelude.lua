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
