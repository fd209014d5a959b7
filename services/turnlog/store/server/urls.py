"""Reading a server's URL, and showing it without its password."""

from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qsl, urlsplit

from redis.connection import parse_url

from turnlog.errors import TurnlogError
from turnlog.store.errors import ArchiveAwayError, cause_of, is_transient

_FORMS = (
    "use redis://HOST:PORT, redis://HOST:PORT,HOST:PORT for a Cluster, rediss://, unix:///PATH "
    "or redis+sentinel://HOST:PORT,HOST:PORT/NAME"
)
_ENCODE_IT = "in a URL's password, percent-encode # as %23, / as %2F, ? as %3F and @ as %40"


class Place(NamedTuple):
    """A server's URL, parsed."""

    addresses: list[dict[str, Any]]
    """Each address is a `host` and a `port`, or the `path` of a Unix socket."""
    options: dict[str, Any]
    """The login, the database and the query, under the names that redis-py gives them."""
    service: str | None
    """If the addresses are those of sentinels, the name that they know the primary by."""


def parse(url: str) -> Place:
    """Parse a server's URL. A bad one raises a TurnlogError that quotes no part of it."""
    try:
        parts = urlsplit(url)
        if _cuts_password_short(parts):
            raise TurnlogError(f"the server's URL is not valid: {_ENCODE_IT}")
        return _place(parts)
    except ValueError:
        raise TurnlogError(f"the server's URL is not valid: {_FORMS}") from None


def without_password(url: str) -> str:
    """The URL as it may be shown or logged."""
    try:
        parse(url)
    except TurnlogError:
        return "the given URL"
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def describe(url: str, error: BaseException) -> str:
    """Why the server at a URL could not be used, in words that hold no password."""
    if isinstance(error, ArchiveAwayError):
        return str(error)
    hint = f"; {_ENCODE_IT}" if has_raw_at_sign(url) else ""
    return f"{without_password(url)}: {cause_of(error)}{hint}"


def has_raw_at_sign(url: str) -> bool:
    """Whether the password has a raw @. That usually works, so it is blamed only on a failure."""
    return urlsplit(url).netloc.count("@") > 1


def _cuts_password_short(parts: SplitResult) -> bool:
    """A raw #, / or ? ends the login early, so the @ that should end it comes in a later part."""
    later = [parts.path if parts.netloc else ""]
    for name, value in parse_qsl(parts.query, keep_blank_values=True):
        free_text = name.startswith("ssl_") or name.endswith(("password", "username"))
        later += [name] if free_text else [name, value]
    return bool(parts.fragment) or "@" in "".join(later)


def _place(parts: SplitResult) -> Place:
    scheme, _, mode = parts.scheme.partition("+")
    login, at, hosts = parts.netloc.rpartition("@")
    service, path = None, parts.path
    if mode:
        service, _, path = path.strip("/").partition("/")
        if mode != "sentinel" or scheme == "unix" or not service:
            raise ValueError
    plain = f"{scheme}://{login}{at}/{path.lstrip('/')}?{parts.query}"
    options = parse_url(plain)  # type: ignore[no-untyped-call]
    if scheme == "unix":
        if hosts or not path:
            raise ValueError
        return Place([{"path": options.pop("path")}], options, None)
    places = [urlsplit(f"//{host}") for host in hosts.split(",")]
    usual = 26379 if service else 6379
    addresses = [{"host": at.hostname or "localhost", "port": at.port or usual} for at in places]
    return Place(addresses, options, service)


def is_worth_waiting(url: str, error: Exception) -> bool:
    """Whether a process that cannot reach the server as it starts should keep trying."""
    return is_transient(error) and not has_raw_at_sign(url)
