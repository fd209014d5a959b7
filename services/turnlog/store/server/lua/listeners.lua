#!lua flags=no-writes
-- Returns those of some of a partition's channels that someone is listening on.
-- KEYS: any key of the partition, which brings the call to its node. ARGV: the channels.
local heard = {}
for first = 1, #ARGV, 1000 do
  local counts = redis.call("PUBSUB", "SHARDNUMSUB", unpack(ARGV, first, math.min(first + 999, #ARGV)))
  for index = 1, #counts, 2 do
    if counts[index + 1] > 0 then heard[#heard + 1] = counts[index] end
  end
end
return heard
