"""The commands that play a match in the terminal, replay it and audit it."""
