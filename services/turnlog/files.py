"""Reading files as people save them: gzipped, in UTF-16, with a BOM, or on standard input."""

import codecs
import gzip
import io
import json
import sys
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from turnlog.errors import TurnlogError
from turnlog_domain.kernel import Fault, FaultsError
from turnlog_domain.kernel.canonical import RepeatedKeyError, without_repeats

MIB = 1 << 20
DOCUMENT_LIMIT = 4 * MIB
MOST_NESTING = 32
LARGEST_INTEGER = 2**53

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: str | Path, limit: int = DOCUMENT_LIMIT) -> str:
    """The text of a file, or of standard input for `-`."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise TurnlogError(f"{path}: {error.strerror}") from None
    with blamed_on(path):
        return as_text(data, limit)


def as_text(data: bytes, limit: int) -> str:
    if data.startswith(b"\x1f\x8b") and len(data) <= limit:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise TurnlogError(f"the gzip data is damaged ({error})") from None
    if len(data) > limit:
        raise TurnlogError(f"larger than the limit of {limit // MIB} MiB, counted unpacked")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not {encoding.upper()} text; save the file as UTF-8"
        raise TurnlogError(cause) from None
    text = text.lstrip("\ufeff").rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_json(path: str | Path) -> Any:
    text = read_text(path)
    with blamed_on(path):
        try:
            value = json.loads(text, object_pairs_hook=without_repeats)
        except json.JSONDecodeError as error:
            raise TurnlogError(f"line {error.lineno}, column {error.colno}: {error.msg}") from None
        except RepeatedKeyError as error:
            raise TurnlogError(str(error)) from None
        except ValueError:
            raise TurnlogError("a number is far too large") from None
        return _bounded(value)


def read_toml(path: str | Path) -> dict[str, Any]:
    text = read_text(path)
    with blamed_on(path):
        try:
            data: dict[str, Any] = _bounded(tomllib.loads(text))
        except FaultsError:
            raise
        except ValueError as error:
            raise TurnlogError(f"not valid TOML: {error}") from None
        return data


@contextmanager
def blamed_on(path: str | Path) -> Iterator[None]:
    """Put the file's name before each fault that is found in it."""
    try:
        yield
    except FaultsError as error:
        raise TurnlogError("\n".join(f"{path}: {fault}" for fault in error.faults)) from None
    except TurnlogError as error:
        raise type(error)(f"{path}: {error}") from None
    except RecursionError:
        raise TurnlogError(f"{path}: nested more than {MOST_NESTING} deep") from None


def _encoding(data: bytes) -> str:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    if len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def _bounded(value: Any, depth: int = 0) -> Any:
    """Refuse what could not be stored, or would not survive other JSON tools."""
    if depth > MOST_NESTING:
        raise RecursionError
    if isinstance(value, dict):
        for key, item in value.items():
            _bounded(key)
            _bounded_at(key, item, depth)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _bounded_at(f"[{index}]", item, depth)
    elif isinstance(value, int) and abs(value) > LARGEST_INTEGER:
        raise FaultsError([Fault("", "the number is too large")])
    elif isinstance(value, str) and any("\ud800" <= char <= "\udfff" for char in value):
        raise FaultsError([Fault("", "the text holds half of a surrogate pair")])
    return value


def _bounded_at(place: str, item: Any, depth: int) -> None:
    try:
        _bounded(item, depth + 1)
    except FaultsError as error:
        raise FaultsError(fault.under(place) for fault in error.faults) from None
