"""Every type and field that `turnlog schema` gave at 43bf4ed is still there."""

import gzip
import json
import re
from pathlib import Path

from turnlog.cli.authoring.message_types import message_types
from turnlog.protocol import schema

RELEASED = json.loads(gzip.decompress(Path(__file__).with_name("names.json.gz").read_bytes()))


def json_names(everything):
    games = everything.pop("games")
    for owner, document in (everything | games).items():
        for name, kind in (document["$defs"] | {"": document}).items():
            yield from (f"{owner}.{name}.{field}" for field in ("", *kind.get("properties", ())))


def typescript_names(module):
    space = kind = ""
    for line in module.splitlines():
        if found := re.match(r"export declare namespace (\w+)", line):
            space = found[1]
        elif found := re.match(r" *export type (\w+)", line):
            yield (kind := f"{space}.{found[1]}")
        elif found := re.match(r' +"(\w+)"\??:', line):
            yield f"{kind}.{found[1]}"


def test_in_json_schema():
    assert set(RELEASED["json"]) - set(json_names(schema.all_schemas())) == set()


def test_in_typescript():
    assert set(RELEASED["typescript"]) - set(typescript_names(message_types())) == set()
