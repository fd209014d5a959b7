"""Everything that knows how turnlog lays its data out in Redis."""
