"""The aggregates' logs: reading them, committing to them, and following their changes."""
