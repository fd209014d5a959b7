"""The worker: it decides commands and commits them, one batch at a time."""

from turnlog.roles.worker.role import Worker

__all__ = ["Worker"]
