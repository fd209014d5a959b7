"""The commands that start the service, or one of its roles."""
