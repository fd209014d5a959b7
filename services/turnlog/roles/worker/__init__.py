"""The worker: it takes commands off the queue, has their matches decide them, and commits.

`role` reads a batch, `partition` routes each entry, `command_handler` answers a command, and
`batch` gathers what must be written.
"""

from turnlog.roles.worker.role import Worker

__all__ = ["Worker"]
