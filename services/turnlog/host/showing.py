"""Encoding events for a viewer."""

from collections.abc import Iterable

import msgspec
from msgspec import Raw

from turnlog_domain.kernel import Event, Viewer
from turnlog_domain.kernel.match.aggregate import seen

encode = msgspec.json.Encoder().encode
_encode_lines = msgspec.json.Encoder().encode_lines


def encoded(value: object) -> Raw:
    return Raw(encode(value))


def with_versions(commits: Iterable[tuple[int, Iterable[Event]]], viewer: Viewer) -> Raw:
    """The events of some commits as a viewer sees them, each with its commit's `version`."""
    lines = [
        _encode_lines(seen(events, viewer)).replace(b"}\n", b',"version":%d},' % version)
        for version, events in commits
    ]
    return Raw(b"[%b]" % b"".join(lines)[:-1])
