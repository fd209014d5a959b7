"""The Python client. The names exported here are its public surface."""

from turnlog.client.asynchronous import Client
from turnlog.client.blocking import BlockingClient
from turnlog.client.messages import Commit, Error, OverloadedError, RefusedError, Reply, Result

__all__ = [
    "BlockingClient",
    "Client",
    "Commit",
    "Error",
    "OverloadedError",
    "RefusedError",
    "Reply",
    "Result",
]
