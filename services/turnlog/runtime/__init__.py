"""What every process shares: its settings, its clock, logs, metrics, traces and the guard."""
