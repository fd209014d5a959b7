"""A receiver of webhooks on loopback, which checks each with the Standard Webhooks library."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

SECRET = "whsec_" + "c2VjcmV0" * 4


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.settings = {"webhook": f"http://127.0.0.1:{self.server_port}/in"}
        self.settings["webhook_secret"] = SECRET
        self.status, self.answering = 204, threading.Event()
        self.answering.set()
        self.calls = []
        """Each body, with its `id`, and the `path` and `status` of its call."""
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def __exit__(self, *_):
        self.answering.set()
        self.shutdown()
        self.server_close()

    def taken(self, type=None):
        return [
            each for each in self.calls if each["status"] < 300 and type in (None, each["type"])
        ]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, status = self.rfile.read(int(self.headers["content-length"])), self.server.status
        call = {"id": self.headers["webhook-id"], "path": self.path, "status": status}
        self.server.calls.append(Webhook(SECRET).verify(body, dict(self.headers)) | call)
        self.server.answering.wait()
        self.send_response(status)
        self.send_header("location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass
