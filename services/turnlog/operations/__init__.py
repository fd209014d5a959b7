"""What an operator does to a whole installation: rebuild, upgrade, recover and erase."""
