"""The match aggregate: its commands, its events, their fold, and the decider."""
