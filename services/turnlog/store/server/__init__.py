"""Connections, keys and Lua scripts: what the store's interfaces are built on."""
