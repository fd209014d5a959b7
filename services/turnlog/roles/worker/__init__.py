"""The worker: it takes commands off the queue, has the host decide them, and commits.

`lane` waits for entries, and `turn` takes each batch of them through its phases.
"""

from turnlog.roles.worker.role import Worker

__all__ = ["Worker"]
