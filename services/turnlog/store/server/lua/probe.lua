#!lua
-- Does nothing, but the server refuses it whenever it would refuse a sender's XADD.
return 0
