"""The only code that speaks Redis, the client's few calls aside.

`store.Store` gathers one small interface for each thing that is stored: the event store, the
command queue, the outbox, timers, leases and read models. `server` has the connection, the
names of the keys and the Lua scripts.
"""
