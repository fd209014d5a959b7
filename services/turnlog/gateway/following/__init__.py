"""Following a match or a player: the sockets, and the updates that they are sent."""
