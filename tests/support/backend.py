"""A back end, or a support desk, that speaks only HTTP."""

import secrets

from turnlog.gateway import staff

KEY = "a back end's key for tests, and for nothing else"


def bearer(name, support=False):
    return {"Authorization": f"Bearer {staff.token_for(staff.Sender(name, support), KEY, 600)}"}


class Backend:
    def __init__(self, http, name, support=False):
        self.http, self.headers = http, bearer(name, support)

    def post(self, route, body):
        return self.http.post(f"/api/backend/{route}", json=body, headers=self.headers)

    def send(self, type, envelope=None, /, **fields):
        envelope = {"id": secrets.token_hex(4)} | (envelope or {"match": "m"})
        return self.post("commands", envelope | {"command": {"type": type, **fields}}).json()

    def ask(self, type, /, **fields):
        return self.post("queries", {"query": {"type": type, **fields}}).json()
