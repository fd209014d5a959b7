#!lua flags=no-writes
-- The sequence number of a partition's latest change. KEYS: the changes.
return redis.call("ZRANGE", KEYS[1], -1, -1, "WITHSCORES")[2]
