#!lua flags=allow-oom
-- Runs one transaction, which ARGV holds.
-- It runs on a full server, where senders' XADD is refused: only we can drain the queue and archive.
return transact(1, #ARGV)
