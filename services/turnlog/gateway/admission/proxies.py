"""Learning a visitor's address from the proxies in front of the gateway."""

from typing import Any

from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

FORWARDED_FOR = b"x-forwarded-for"


def behind(proxies: list[str], hops: int | None, app: Any) -> Any:
    """The visitor is the last address in X-Forwarded-For that is not one of the `proxies`.

    Each proxy adds one address. With `hops`, the earlier ones are the visitor's own invention, and
    are dropped, so a visitor whose address is among the proxies' networks cannot pass for a proxy.
    """
    if not proxies:
        return app
    trusting = ProxyHeadersMiddleware(app, proxies)
    if hops is None:
        return trusting

    async def last_hops(scope: Any, receive: Any, send: Any) -> None:
        if listed := [value for name, value in scope["headers"] if name == FORWARDED_FOR]:
            kept = b",".join(b",".join(listed).split(b",")[-hops:])
            others = (each for each in scope["headers"] if each[0] != FORWARDED_FOR)
            scope["headers"] = [*others, (FORWARDED_FOR, kept)]
        await trusting(scope, receive, send)

    return last_hops
