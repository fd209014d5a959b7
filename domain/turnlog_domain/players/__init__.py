"""The second aggregate: a player, with their seeks for opponents and their collections."""
