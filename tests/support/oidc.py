"""An OpenID Connect provider on loopback, which signs in whoever it is asked to."""

import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

AUDIENCE = "a-studio"
MAKERS = {
    "RS256": lambda: rsa.generate_private_key(65537, 2048),
    "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
}


class Provider:
    """Use it as `with Provider() as provider`, and give a gateway `**provider.settings`."""

    def __init__(self, algorithm="ES256"):
        self.algorithm, self.keys, self.fetches = algorithm, {}, 0
        self.is_down, self.answering = False, threading.Event()
        self.answering.set()
        self.rotate()
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                provider.fetches += self.path != "/keys"
                provider.answering.wait()
                body = None if provider.is_down else provider.pages().get(self.path)
                self.send_response(200 if body else 503)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.issuer = f"http://127.0.0.1:{self._server.server_port}/"
        self.settings = {"oidc_issuer": self.issuer, "oidc_audience": AUDIENCE}
        self.flags = ["--oidc-issuer", self.issuer, "--oidc-audience", AUDIENCE]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()

    def pages(self):
        to_jwk = jwt.get_algorithm_by_name(self.algorithm).to_jwk
        keys = [to_jwk(k.public_key(), as_dict=True) | {"kid": n} for n, k in self.keys.items()]
        discovery = {"issuer": self.issuer, "jwks_uri": f"{self.issuer}keys"}
        return {"/.well-known/openid-configuration": discovery, "/keys": {"keys": keys}}

    def rotate(self):
        """Sign with a new key from now on. The old ones stay published."""
        self.kid = secrets.token_hex(4)
        self.keys[self.kid] = MAKERS[self.algorithm]()

    def token(self, sub, kid=None, **claims):
        now = time.time()
        usual = {"iss": self.issuer, "aud": AUDIENCE, "sub": sub, "iat": now, "exp": now + 300}
        given = {name: value for name, value in (usual | claims).items() if value is not None}
        return jwt.encode(given, self.keys[self.kid], self.algorithm, {"kid": kid or self.kid})
