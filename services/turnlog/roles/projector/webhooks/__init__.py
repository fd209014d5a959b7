"""Webhooks: one loop finds news and records it as owed, and others deliver what is owed."""

from turnlog.roles.projector.webhooks.finding import Finding
from turnlog.roles.role import Loop, Role

CALLS_AT_ONCE = 8


class Webhooks:
    def __init__(self, role: Role) -> None:
        # The HTTP client is slow to import, and many installations have no webhook.
        from turnlog.roles.projector.webhooks.delivering import Delivering

        self.finding, self.delivering = Finding(role), Delivering(role)
        self._link = role.store.archive.link

    def loops(self) -> list[Loop]:
        return [self.finding.turn, self.delivering.dispatch, *[self.delivering.act] * CALLS_AT_ONCE]

    def close(self) -> None:
        """Store the last outcomes, so that a restart does not send those webhooks again."""
        self._link.promptly(self.delivering.settle)
