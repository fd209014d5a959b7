"""The rules of play. Pure: no I/O, no clock and no global randomness."""
