"""The addresses to which an operator has the services post."""

import httpx

from turnlog.errors import TurnlogError


def http_url(flag: str, value: str) -> httpx.URL:
    """The value of `flag` as a URL. A refusal does not quote it, since it may hold a secret."""
    try:
        url = httpx.URL(value)
    except (httpx.InvalidURL, UnicodeError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise TurnlogError(f"{flag} takes an http:// or https:// URL")
    return url
