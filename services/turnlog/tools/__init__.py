"""Working with logs and games outside a role: replays, timelines, simulation and exports."""
