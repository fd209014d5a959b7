"""OpenTelemetry spans for the commands that bring a W3C `traceparent`.

It is off until `configure` is given a collector, and OpenTelemetry is imported only then. A span
holds ids, versions and outcomes, and never a command's type or fields, which may be secret.
"""

from contextvars import ContextVar
from typing import Any

from turnlog.errors import TurnlogError

current: ContextVar[str | None] = ContextVar("traceparent", default=None)
"""The `traceparent` that a client puts on the commands that it sends."""

_tracer: Any = None


def configure(collector: str | None, role: str) -> None:
    global _tracer
    if not collector:
        return
    from turnlog.runtime.endpoints import http_url  # Clients import this module, and need no httpx.

    url = http_url("--traces", collector)
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        raise TurnlogError("--traces needs the extra `tracing`: install turnlog[tracing]") from None
    provider = TracerProvider(resource=Resource.create({"service.name": f"turnlog-{role}"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(str(url))))
    _tracer = provider.get_tracer("turnlog")


def is_on() -> bool:
    return _tracer is not None


class Span:
    """A span that starts now, or at `since` in epoch milliseconds. Tracing must be on."""

    def __init__(self, name: str, parent: str, since: int | None = None, **facts: Any) -> None:
        from opentelemetry import trace
        from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

        w3c, carrier = TraceContextTextMapPropagator(), dict[str, str]()
        start = since and since * 1_000_000
        self._span = _tracer.start_span(
            name, w3c.extract({"traceparent": parent}), start_time=start
        )
        w3c.inject(carrier, trace.set_span_in_context(self._span))
        self.traceparent = carrier.get("traceparent", parent)
        self.note(**facts)

    def note(self, **facts: Any) -> None:
        self._span.set_attributes({f"turnlog.{name}": value for name, value in facts.items()})

    def end(self) -> None:
        self._span.end()
