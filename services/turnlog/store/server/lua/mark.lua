#!lua flags=allow-oom
-- Counts the replicas. If there are any it also writes, since WAIT waits for a connection's last write.
-- KEYS: any hash of ours on this server.
local count = replicas()
if count > 0 then redis.call("HINCRBY", KEYS[1], "marks", 1) end
return count
