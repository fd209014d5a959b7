"""Delivering the webhooks that are owed, through a dramatiq actor.

The archive is the record, and a message only carries a claim on one of its rows. A claim that gets
no outcome runs out, so a lost message or a crash costs only time, or a repeat under the same id.
"""

import collections
import contextlib
import itertools
import logging
import re
import ssl
from datetime import UTC, datetime

import dramatiq
import httpx
from standardwebhooks import Webhook

from turnlog.errors import TurnlogError
from turnlog.roles.role import Role, Wait
from turnlog.runtime import metrics
from turnlog.runtime.endpoints import http_url
from turnlog.runtime.logs import log
from turnlog.store.archive.webhooks import Outcome
from turnlog.store.queues.broker import ListBroker

QUEUE = "webhooks"
BATCH = 64
POLL_SECONDS = 0.1
BUSY_POLL_SECONDS = 0.03
TIMEOUT_SECONDS = 15
START_WITHIN_MS = 10_000
CLAIM_MS = 30_000
"""Long enough for a call that starts as late as it may, and then times out."""
FIRST_WAIT_MS = 1000
LONGEST_WAIT_MS = 3_600_000
MAX_ATTEMPTS = 90
"""About three days' worth."""
SECRET = re.compile(r"whsec_[A-Za-z0-9+/]{22,}={0,2}")

logging.getLogger("httpx").setLevel(logging.WARNING)  # It would log the URL, which may be secret.


class Delivering:
    def __init__(self, role: Role) -> None:
        self._url = http_url("--webhook", role.settings.webhook or "")
        self._signer = _signer(role.settings.webhook_secret or "")
        self._clock, self._random = role.clock, role.random
        self._record = role.store.archive.webhooks
        self._broker = ListBroker(role.store.database, QUEUE)
        declare = dramatiq.actor(actor_name="deliver", queue_name=QUEUE, broker=self._broker)
        self._actor = declare(self._deliver)
        self._http = httpx.Client(
            timeout=TIMEOUT_SECONDS,
            follow_redirects=False,
            trust_env=False,
            verify=ssl.create_default_context(),
        )
        self._outcomes = collections.deque[Outcome]()
        self._is_failing = False

    def dispatch(self) -> Wait:
        """Store how the last calls went, and claim more unless many are still waiting."""
        is_busy, now = self.settle(), self._clock.now()
        room = BATCH - self._broker.backlog()
        claimed = self._record.claim(now, now + CLAIM_MS, room) if room >= BATCH // 2 else []
        for id, body, attempts in claimed:
            self._actor.send(id, body.decode(), attempts, now + START_WITHIN_MS)
        return Wait(BUSY_POLL_SECONDS if is_busy or claimed else POLL_SECONDS)

    def act(self) -> Wait:
        if message := self._broker.take():
            self._actor(*message.args)
            return Wait()
        return Wait(1, self._broker.wait)

    def settle(self) -> bool:
        """Store all the outcomes so far in one transaction, and say whether there were any."""
        outcomes = [self._outcomes.popleft() for _ in range(len(self._outcomes))]
        if outcomes:
            self._record.settle(outcomes)
        return bool(outcomes)

    def _deliver(self, id: str, body: str, attempts: int, start_by: int) -> None:
        if self._clock.now() > start_by:
            return
        failure, attempts = self._post(id, body), attempts + 1
        metrics.WEBHOOK_CALLS.labels("failed" if failure else "delivered").inc()
        if failure and not self._is_failing:
            log.warning("a webhook was not taken, and will be sent again", id=id, cause=failure)
        self._is_failing = bool(failure)
        wait = min(FIRST_WAIT_MS * 2 ** (attempts - 1), LONGEST_WAIT_MS)
        due = self._clock.now() + int(wait * self._random.uniform(0.9, 1.1))
        self._outcomes.append(
            Outcome(id, failure, attempts, due if attempts < MAX_ATTEMPTS else None)
        )

    def _post(self, id: str, body: str) -> str | None:
        """Why the call failed, if it did, in words that quote neither the URL nor the answer."""
        now = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(id, now, body),
        }
        try:
            with self._http.stream("POST", self._url, content=body, headers=headers) as answer:
                # Reading a short answer to its end keeps the connection. A long one is dropped.
                list(itertools.islice(answer.iter_raw(), 3))
        except httpx.HTTPError as error:
            return type(error).__name__
        return None if answer.is_success else f"status {answer.status_code}"


def _signer(secret: str) -> Webhook:
    with contextlib.suppress(ValueError):
        if SECRET.fullmatch(secret):
            return Webhook(secret)
    raise TurnlogError(
        "--webhook needs --webhook-secret: `whsec_` and then at least 16 bytes in base64, "
        "such as `openssl rand -base64 32` prints"
    )
