#!lua flags=no-writes
-- The matches that changed after a point, each with its score and its head at this instant.
-- KEYS: changes, heads. ARGV: the point, the most matches.
local found = redis.call(
  "ZRANGE", KEYS[1], "(" .. ARGV[1], "+inf", "BYSCORE", "LIMIT", 0, ARGV[2], "WITHSCORES")
-- A repartition can bring equal scores together, and a page must not end between them.
if found[1] then
  found = redis.call("ZRANGE", KEYS[1], "(" .. ARGV[1], found[#found], "BYSCORE", "WITHSCORES")
end
local changes = {}
for index = 1, #found, 2 do
  local match = found[index]
  changes[#changes + 1] = {match, found[index + 1], redis.call("HGET", KEYS[2], match)}
end
return changes
