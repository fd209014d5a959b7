"""How the bots imagine and judge a position in tiles."""
