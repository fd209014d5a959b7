"""The commands that look after a service and its data."""
