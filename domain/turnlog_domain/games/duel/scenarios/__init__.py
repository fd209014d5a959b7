"""The shipped duel scenarios, and the format of the position that a scenario starts from."""
