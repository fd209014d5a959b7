#!lua
-- Puts a rebuilt generation in the live one's place, with its checkpoint.
-- KEYS: the live checkpoints, the next checkpoints, then pairs of a live table and its successor.
-- ARGV: the projection, the checkpoint that the rebuild reached.
if (redis.call("HGET", KEYS[2], ARGV[1]) or "") ~= ARGV[2] then return 1 end
permit("RENAME", KEYS[2], KEYS[1])
permit("HSET", KEYS[1], ARGV[1], ARGV[2])
permit("HDEL", KEYS[2], ARGV[1])
for index = 3, #KEYS, 2 do
  redis.call("UNLINK", KEYS[index])
  if redis.call("EXISTS", KEYS[index + 1]) == 1 then
    redis.call("RENAME", KEYS[index + 1], KEYS[index])
  end
end
if ARGV[2] == "" then
  redis.call("HDEL", KEYS[1], ARGV[1])
else
  redis.call("HSET", KEYS[1], ARGV[1], ARGV[2])
end
redis.call("HDEL", KEYS[2], ARGV[1])
return 0
