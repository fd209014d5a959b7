"""What waits for a role or a follower: commands, queries, timers, wake-ups and updates."""
