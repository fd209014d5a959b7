"""What works without a server: reading files and logs, replaying, and simulating."""
