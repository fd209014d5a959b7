import gzip
import json
import subprocess
from pathlib import Path

import jsonschema
import pytest

from tests.support.games import ROOT, SHIPPED
from tests.support.servers import turnlog
from turnlog.protocol import schema

RELEASED = json.loads(gzip.decompress(Path(__file__).with_name("schemas.json.gz").read_bytes()))
PROSE = ("description", "title", "default")


def breaks(old, new, place="$"):
    """Where `new` has lost a name or changed a type. It may gain fields and alternatives."""
    if isinstance(old, dict) and isinstance(new, dict):
        named = place.endswith((".properties", ".$defs"))
        for key, value in old.items():
            if key not in new and (named or key not in PROSE):
                yield f"{place}.{key}"
            elif named or key not in PROSE:
                yield from breaks(value, new[key], f"{place}.{key}")
    elif place.endswith((".anyOf", ".enum", ".required")):
        yield from (
            f"{place}: {each}" for each in old if all(any(breaks(each, other)) for other in new)
        )
    elif old != new:
        yield place


def test_no_released_name_has_gone_or_changed_its_type():
    found = breaks(RELEASED, json.loads(json.dumps(schema.all_schemas())))
    # A clock may now have a bank in its place. Every clock that was valid still is.
    assert [place for place in found if not place.endswith("Clock.required: move_seconds")] == []


def test_a_lost_name_and_a_changed_type_are_noticed():
    changed = json.loads(json.dumps(RELEASED))
    fields = changed["games"]["tiles"]["$defs"]["TileFlipped"]["properties"]
    del fields["cell"]
    fields["owner"]["type"] = "string"
    assert [place.partition("TileFlipped.")[2] for place in breaks(RELEASED, changed)] == [
        "properties.cell",
        "properties.owner.type",
    ]


def validator(document, part):
    return jsonschema.Draft202012Validator(
        document["properties"][part] | {"$defs": document["$defs"]}
    )


@pytest.mark.parametrize("game", SHIPPED)
def test_real_traffic_fits_the_schemas(service, game):
    document = schema.all_schemas()["games"][game]
    service.client.create("m", game, seed="s", clock={"move_seconds": 600})
    for _ in zip(range(25), service.turns("m"), strict=False):
        pass
    sent = [{"type": "Observe", "since": 0}, {"type": "Resign"}, {"type": "Resign"}]
    for number, command in enumerate(sent):
        envelope = {
            "id": f"{number}",
            "match": "m",
            "seat": 0,
            "reply_to": "me",
            "observe": True,
            "command": command,
        }
        validator(document, "envelope").validate(envelope)
        service.post(envelope)
    for reply in service.replies("me", 3):
        validator(document, "reply").validate(reply)
    for entry in service.bodies(service.keys_of("m").feed):
        validator(document, "feed").validate(entry)
    for commit in service.commits("m"):
        if not commit["id"].startswith("@"):
            validator(document, "command").validate(commit["command"])
    assert not validator(document, "reply").is_valid(reply | {"events": [{"type": "Nonsense"}]})
    assert not validator(document, "envelope").is_valid(envelope | {"unknown": 1})


def test_real_answers_and_results_fit_the_schemas(service):
    document = schema.common_schema()
    service.quick_match("m", [{"player": "a"}, {"player": "b"}])
    service.projected()
    validator(document, "result").validate(service.bodies(service.keys.results)[0])
    for kind in schema.ANSWERS:
        fields = {"match": "m"} if kind in ("GetView", "ExportMatch") else {}
        fields |= {"players": ["a"]} if kind == "GetNames" else {}
        if kind != "GetProjection":  # It needs one to be installed.
            validator(document, kind).validate(service.client.query(kind, **fields))


@pytest.mark.full
def test_the_official_parser_accepts_the_asyncapi_document():
    document = turnlog("schema", "--asyncapi").stdout
    script = Path(__file__).with_name("parse-asyncapi.mjs")
    done = subprocess.run(
        ["node", script], input=document, text=True, capture_output=True, cwd=ROOT
    )
    assert json.loads(done.stdout) == {"channels": 6, "errors": []}, done.stderr
