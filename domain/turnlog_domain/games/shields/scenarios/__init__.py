"""The shipped shields scenarios, and the format of the position that a scenario starts from."""
