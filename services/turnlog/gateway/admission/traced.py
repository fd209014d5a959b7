"""A span for each HTTP request that brings a `traceparent`."""

from typing import Any

from turnlog.runtime import tracing


def traced(app: Any) -> Any:
    async def serve(scope: Any, receive: Any, send: Any) -> None:
        parent = dict(scope["headers"]).get(b"traceparent")
        if scope["type"] != "http" or not parent:
            await app(scope, receive, send)
            return
        request = {"method": scope["method"], "path": scope["path"][:200]}
        span = tracing.Span("request", parent[:256].decode("latin-1"), **request)
        earlier = tracing.current.set(span.traceparent)
        try:
            await app(scope, receive, send)
        finally:
            tracing.current.reset(earlier)
            span.end()

    return serve if tracing.is_on() else app
