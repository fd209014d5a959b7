"""Checking a server's URL, and showing it without its password."""

import re

from turnlog.errors import TurnlogError
from turnlog.store.errors import cause_of

_QUERY = re.compile(r"\?(?:ssl_\w+|\w*password|username|db|\w+(?==[^@]*$))=.*")
_ENCODE_IT = "in a URL's password, percent-encode # as %23, / as %2F, ? as %3F and @ as %40"


def check_password(url: str) -> None:
    if re.search(":.*[#/?]", _login(url)):
        raise TurnlogError(f"the server's URL is not valid: {_ENCODE_IT}")


def without_password(url: str) -> str:
    """The URL as it may be shown or logged."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{_QUERY.sub('', rest).rpartition('@')[2]}" if rest else "the given URL"


def describe(url: str, error: BaseException) -> str:
    """Why the server at a URL could not be used, in words that hold no password."""
    hint = f"; {_ENCODE_IT}" if has_raw_at_sign(url) else ""
    return f"{without_password(url)}: {cause_of(error)}{hint}"


def has_raw_at_sign(url: str) -> bool:
    """Such a password is usually read as meant, so it is blamed only if connecting fails."""
    return "@" in _login(url)


def _login(url: str) -> str:
    return _QUERY.sub("", url.partition("://")[2]).rpartition("@")[0]
