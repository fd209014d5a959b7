"""A studio's whole back end, which speaks only HTTP. docs/studio.md says how to run it.

It signs two players in, serves their page, hears of their match by webhook, and bans one of them.
"""

import argparse
import json
import os
import queue
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from jwt.algorithms import ECAlgorithm
from standardwebhooks import Webhook, WebhookVerificationError

PAGE = Path(__file__).with_name("studio.html")


class Accounts:
    """Stands in for your OpenID Connect provider. The gateway only ever gets its public key."""

    def __init__(self, issuer: str) -> None:
        self._issuer, self._kid = issuer, secrets.token_hex(4)
        self._key = ec.generate_private_key(ec.SECP256R1())
        public = ECAlgorithm.to_jwk(self._key.public_key(), as_dict=True) | {"kid": self._kid}
        self.published = {
            "/.well-known/openid-configuration": {"issuer": issuer, "jwks_uri": f"{issuer}/keys"},
            "/keys": {"keys": [public]},
        }

    def sign_in(self, player: str) -> str:
        now = int(time.time())
        claims = {
            "iss": self._issuer,
            "aud": "studio",
            "sub": player,
            "iat": now,
            "exp": now + 3600,
        }
        return jwt.encode(claims, self._key, "ES256", {"kid": self._kid})


class Turnlog:
    def __init__(self, gateway: str, key: str) -> None:
        self.gateway, self._key = gateway, key

    def send(self, to: dict[str, str], type: str, **fields: Any) -> Any:
        """A real back end sends the same body again if it gets no reply. It applies once."""
        envelope = to | {"id": secrets.token_hex(8), "command": {"type": type, **fields}}
        claims = {"aud": "turnlog:backend", "sub": "studio", "exp": time.time() + 60}
        headers = {"Authorization": f"Bearer {jwt.encode(claims, self._key, 'HS256')}"}
        url, body = f"{self.gateway}/api/backend/commands", json.dumps(envelope).encode()
        with urlopen(Request(url, body, headers)) as response:
            reply = json.load(response)
        if not reply["ok"]:
            raise RuntimeError(reply["error"]["message"])
        return reply


class Studio(ThreadingHTTPServer):
    def __init__(self, port: int, gateway: str, webhook_secret: str) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.origin = f"http://127.0.0.1:{port}"
        self.accounts = Accounts(self.origin)
        self.page = PAGE.read_text().replace("GATEWAY", gateway)
        self.webhook = Webhook(webhook_secret)
        self.news = queue.Queue[Any]()
        self.heard: set[str] = set()


class Handler(BaseHTTPRequestHandler):
    server: Studio

    def do_GET(self) -> None:
        if document := self.server.accounts.published.get(self.path):
            self._answer(200, "application/json", json.dumps(document))
        else:
            self._answer(200, "text/html; charset=utf-8", self.server.page)

    def do_POST(self) -> None:
        """Take a webhook. One may come twice, and then has the same id."""
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            event = self.server.webhook.verify(body, dict(self.headers))
        except WebhookVerificationError:
            return self._answer(401)
        if (id := self.headers["webhook-id"]) not in self.server.heard:
            self.server.heard.add(id)
            self.server.news.put(event)
        return self._answer(200)

    def log_message(self, *_: Any) -> None:
        pass

    def _answer(self, status: int, content_type: str = "text/plain", body: str = "") -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body.encode())


def host_a_match(studio: Studio, turnlog: Turnlog) -> None:
    match, *players = (f"{prefix}-{secrets.token_hex(4)}" for prefix in ("final", "u", "u"))
    turnlog.send(
        {"match": match},
        "CreateMatch",
        game="tiles",
        seats=[{"player": player} for player in players],
        join=True,
        private=True,
        pool="season-4",
        clock={"bank_seconds": 300, "increment_seconds": 5},
    )
    for player in players:
        link = urlencode({"match": match, "token": studio.accounts.sign_in(player)})
        print(f"{player} plays at {studio.origin}/#{link}", flush=True)

    while True:
        event = studio.news.get()
        kind, data = event["type"], event["data"]
        if kind == "match.turn" and data["match"] == match:
            by = time.strftime("%H:%M:%S", time.localtime(data["deadline"] / 1000))
            print(f"It is {data['player']}'s turn, until {by}.", flush=True)
        elif kind == "match.ended" and data["match"] == match:
            print(
                f"The match is over: {data['result']['reason']}, ranks {data['result']['ranks']}."
            )
            break

    turnlog.send({"player": players[0]}, "BanPlayer", reason="Had outside help.")
    print(f"{players[0]} is banned.", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gateway", default="http://127.0.0.1:8390")
    parser.add_argument("--port", type=int, default=8400)
    given = parser.parse_args()
    with Studio(given.port, given.gateway, os.environ["TURNLOG_WEBHOOK_SECRET"]) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host_a_match(server, Turnlog(given.gateway, os.environ["TURNLOG_BACKEND_KEY"]))
        server.shutdown()
