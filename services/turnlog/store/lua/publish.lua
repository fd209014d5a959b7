#!lua flags=allow-oom
-- Adds each match's result to the results stream, unless it is there already.
-- KEYS: the stream, the set of published matches. ARGV: pairs of a match and its entry.
permit("XADD", KEYS[1], "*", "body", "")
for index = 1, #ARGV, 2 do
  if redis.call("SADD", KEYS[2], ARGV[index]) == 1 then
    redis.call("XADD", KEYS[1], "*", "body", ARGV[index + 1])
  end
end
return 0
