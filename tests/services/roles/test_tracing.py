"""A trace goes from an HTTP request through the worker, a timed effect and the projector."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from benchmarks.queues import spy_trials
from tests.services.gateway.test_gateway import KEY, bearer
from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog.gateway.tokens import Tokens
from turnlog.launch.embedded import free_port

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"
CALLER = "00f067aa0ba902b7"


@pytest.fixture
def collector():
    spans = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
                spans.extend(span for scope in resource.scope_spans for span in scope.spans)
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1/traces", spans
        server.shutdown()


@pytest.mark.full
def test_one_trace_has_every_role_and_no_secret(bare, collector):
    (url, spans), address = collector, f"127.0.0.1:{free_port()}"
    variables = {"OTEL_BSP_SCHEDULE_DELAY": "50", "TURNLOG_TRACES": url, "no_proxy": "*"}
    for role in ("worker", "effects", "projector"):
        bare.spawn(role, **variables)
    gateway = bare.spawn("gateway", "--http", address, TURNLOG_SIGNING_KEY=KEY, **variables)
    commits = list(map(json.loads, spy_trials(1)[0].lines))
    *before, last = commits[
        : next(n for n, each in enumerate(commits) if each["command"]["type"] == "ResolveEffect")
    ]
    for commit in before:
        bare.client.send("m", commit["command"], seat=commit["seat"], traceparent="").unwrap()
    until(lambda: "started" in gateway.said())
    headers = bearer(Tokens(KEY).issue("seat", "m", last["seat"]))
    headers["traceparent"] = f"00-{TRACE}-{CALLER}-01"
    path, body = f"http://{address}/api/matches/m/commands", {"command": last["command"]}
    assert httpx.post(path, json=body, headers=headers, trust_env=False).json()["ok"]

    def lineage(span):
        parents = [each for each in spans if each.span_id == span.parent_span_id]
        return [*(lineage(parents[0]) if parents else [span.parent_span_id.hex()]), span.name]

    chain = [CALLER, "request", "command", "timed effect", "alarm", "projection"]
    until(lambda: chain in map(lineage, list(spans)))
    assert {span.trace_id.hex() for span in spans} == {TRACE}
    facts = {each.key.removeprefix("turnlog.") for span in spans for each in span.attributes}
    assert facts == {"method", "path", "stream", "version", "outcome"}


@pytest.mark.parametrize("url", ["collector:4318", "http://", "http://127.0.0.1:x/v1/traces"])
def test_a_collector_that_is_no_url_is_refused(bare, url):
    done = turnlog("worker", *bare.flags, TURNLOG_TRACES=url)
    assert (done.returncode, "http:// or https://" in done.stderr) == (2, True)
