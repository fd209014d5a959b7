#!lua flags=no-writes
-- Returns those of some of a partition's channels that someone is listening on.
-- KEYS: any key of the partition, which brings the call to its node. ARGV: the channels.
local heard = {}
for _, channel in ipairs(ARGV) do
  if redis.call("PUBSUB", "SHARDNUMSUB", channel)[2] > 0 then heard[#heard + 1] = channel end
end
return heard
