"""What every role's process shares: loops, leases, logs, health and the embedded server."""
