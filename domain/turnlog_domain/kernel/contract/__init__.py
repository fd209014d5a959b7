"""What a game implements, and the values that it works with."""
