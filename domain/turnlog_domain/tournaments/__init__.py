"""The third aggregate: a tournament. docs/tournaments.md states its rules."""
