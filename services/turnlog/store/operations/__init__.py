"""Jobs on the whole store: status, recording to the archive, upgrading and repartitioning."""
