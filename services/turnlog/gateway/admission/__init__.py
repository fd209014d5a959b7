"""What every request passes before its route: the checks, the limits and the trace."""
