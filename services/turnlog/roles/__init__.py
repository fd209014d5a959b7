"""The background processes: worker, effects, projector, bots and archiver."""
