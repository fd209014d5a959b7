"""The background processes: worker, effects, projector, bots, matchmaker and archiver."""
