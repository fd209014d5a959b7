"""What an operator looks at and does: health, status, set-aside matches and repartitioning."""
