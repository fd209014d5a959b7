#!lua flags=no-writes
-- The token of each of some leases, or nothing for one that has run out.
-- KEYS: the leases. ARGV: the server's time, and the milliseconds that a lease lives.
local now, tokens = clock(ARGV[1]), {}
for index, lease in ipairs(KEYS) do tokens[index] = holder(lease, now, ARGV[2]) end
return tokens
