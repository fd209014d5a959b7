"""Reading files as people save them: gzipped, in UTF-16, with a BOM, or on standard input."""

import io
import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, cast

from xopen import xopen

from turnlog.errors import TurnlogError
from turnlog_domain.kernel import Fault, FaultsError
from turnlog_domain.kernel.log.decoding import LARGEST_INTEGER, RepeatedKeyError, documents, whole

MIB = 1 << 20
DOCUMENT_LIMIT = 4 * MIB
MAX_NESTING = 32
MAX_VALUES = 200_000
"""In one document, or one record of a log. Memory follows this more than the size."""

_TOML_TEXT = re.compile(
    r'''"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#.*""",
)
_LONG_KEY = re.compile(rf"(?:\.[^.,=\n]*+){{{MAX_NESTING + 1}}}")
_SURROGATE = re.compile("[\ud800-\udfff]")


@contextmanager
def open_text(path: str | Path) -> Iterator[TextIO]:
    """A file, or standard input for `-`, unpacked and decoded as it is read."""
    with blamed_on(path):
        try:
            with xopen(str(path), "rb", threads=0) as data:
                start = cast(io.BufferedReader, data).peek(4)
                yield io.TextIOWrapper(data, json.detect_encoding(start))
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 20) : error.end]
            cause = f"{near!r} is not {error.encoding.upper()} text; save the file as UTF-8"
            raise TurnlogError(cause) from None
        except (TurnlogError, RecursionError):
            raise
        except Exception as error:  # Each of xopen's decompressors has an error class of its own.
            damaged = f"the gzip data is damaged, or the file cannot be read ({error})"
            raise TurnlogError(getattr(error, "strerror", None) or damaged) from None


def too_large(limit: int) -> TurnlogError:
    return TurnlogError(f"larger than the limit of {limit // MIB} MiB, counted unpacked")


def check_count(values: int) -> None:
    if values > MAX_VALUES:
        raise TurnlogError(f"more values than the limit of {MAX_VALUES:,}")


def read_text(path: str | Path) -> str:
    with open_text(path) as file:
        text = file.read(DOCUMENT_LIMIT + 1)
        if len(text) > DOCUMENT_LIMIT:
            raise too_large(DOCUMENT_LIMIT)
    return text


def read_json(path: str | Path) -> Any:
    return json_in(read_text(path), path)


def json_in(text: str, path: str | Path) -> Any:
    with blamed_on(path):
        check_count(sum(map(text.count, ",[{")))
        try:
            value = documents.decode(text)
        except ValueError as error:
            raise TurnlogError(json_fault(error)) from None
        return _bounded(value)


def json_fault(error: ValueError) -> str:
    """Why JSON text could not be decoded, in words for whoever wrote it."""
    if isinstance(error, json.JSONDecodeError):
        return f"line {error.lineno}, column {error.colno}: {error.msg}"
    if isinstance(error, RepeatedKeyError | UnicodeError):
        return str(error)
    return "a number is far too large, or is NaN"


def read_toml(path: str | Path) -> dict[str, Any]:
    text = read_text(path)
    with blamed_on(path):
        # The parser's cost grows with the square of a key's parts, so look before it does.
        outline = _TOML_TEXT.sub("", text)
        if _LONG_KEY.search(outline):
            raise RecursionError
        check_count(sum(map(outline.count, ".,=[{")))
        try:
            data = tomllib.loads(text, parse_float=whole)
        except ValueError as error:
            raise TurnlogError(f"not valid TOML: {str(error)[:400]}") from None
        _bounded(data)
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
        raise TurnlogError(f"{path}: nested more than {MAX_NESTING} deep") from None


def _bounded(value: Any, depth: int = 0) -> Any:
    """Refuse what could not be stored, or would not survive other JSON tools."""
    if depth > MAX_NESTING:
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
    elif isinstance(value, str) and _SURROGATE.search(value):
        raise FaultsError([Fault("", "the text holds half of a surrogate pair")])
    return value


def _bounded_at(place: str, item: Any, depth: int) -> None:
    try:
        _bounded(item, depth + 1)
    except FaultsError as error:
        raise FaultsError(fault.under(place) for fault in error.faults) from None
