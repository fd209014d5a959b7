#!lua flags=no-writes
-- How many are listening on each of a partition's channels.
-- KEYS: any key of the partition, which brings the call to its node. ARGV: the channels.
local counts = {}
for index, channel in ipairs(ARGV) do
  counts[index] = redis.call("PUBSUB", "SHARDNUMSUB", channel)[2]
end
return counts
