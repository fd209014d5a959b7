-- Put before every script. Lua cannot roll back, so a script asks whether its user may make each
-- kind of write before it makes the first.
local function permit(...)
  if not redis.acl_check_cmd(...) then
    error({err = "NOPERM this user may not run " .. (...)})
  end
end
