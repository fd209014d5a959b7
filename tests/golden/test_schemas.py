import gzip
import json
import subprocess
from pathlib import Path

import jsonschema
import pytest

from tests.support.cups import Cup
from tests.support.games import ROOT, SHIPPED
from tests.support.servers import turnlog
from tests.support.traffic import traffic_of, traffic_of_a_player
from turnlog.protocol import schema

RELEASED = json.loads(gzip.decompress(Path(__file__).with_name("schemas.json.gz").read_bytes()))
PROSE = ("description", "title", "default")


def breaks(old, new, place="$"):
    """Where `new` has lost a name or changed a type. It may gain fields and alternatives."""
    if isinstance(old, dict) and isinstance(new, dict):
        named = place.endswith((".properties", ".$defs"))
        for key, value in old.items():
            if (key, value) == ("items", False) and new.get("maxItems") == len(old["prefixItems"]):
                continue  # No item can follow a tuple's own, whatever `items` says.
            if key not in new and (named or key not in PROSE):
                yield f"{place}.{key}"
            elif named or key not in PROSE:
                yield from breaks(value, new[key], f"{place}.{key}")
    elif place.endswith((".anyOf", ".enum", ".required")):
        yield from (
            f"{place}: {each}" for each in old if all(any(breaks(each, other)) for other in new)
        )
    elif place.endswith(".prefixItems") and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True)):
            yield from breaks(*pair, f"{place}.{number}")
    elif old != new:
        yield place


def test_no_released_name_has_gone_or_changed_its_type():
    found = breaks(RELEASED, json.loads(json.dumps(schema.all_schemas())))
    # A clock may now have a bank in its place. Every clock that was valid still is.
    # A seat's `bot` may now have any name. Every name that was valid still is.
    # A seek may now be for more than four seats.
    widened = ("Clock.required: move_seconds", "Place.properties.bot", "Seek.properties.seats")
    assert [place for place in found if not any(each in place for each in widened)] == []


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


@pytest.mark.full
@pytest.mark.parametrize("game", SHIPPED)
def test_real_traffic_fits_the_schemas(service, game):
    document = schema.all_schemas()["games"][game]
    traffic = traffic_of(service, game)
    for part, messages in traffic.items():
        for message in messages:
            validator(document, part).validate(message)
    reply, envelope = traffic["reply"][0], traffic["envelope"][0]
    assert not validator(document, "reply").is_valid(reply | {"events": [{"type": "Nonsense"}]})
    assert not validator(document, "envelope").is_valid(envelope | {"unknown": 1})


@pytest.mark.parametrize(
    ("kind", "fitting", "misfits"),
    [
        (tuple[int, int], [1, 2], [[1], [1, 2, 3], [1, "2"]]),
        (tuple[str, int], ["a", 1], [[1, "a"], ["a", 1, 1]]),
    ],
)
def test_a_tuple_is_exact_and_a_tool_without_prefix_items_accepts_it(kind, fitting, misfits):
    described = schema.document(schema.Parts({"it": kind}, {}))["properties"]["it"]
    fits = jsonschema.Draft202012Validator(described).is_valid
    assert list(filter(fits, [fitting, *misfits])) == [fitting]
    jsonschema.Draft7Validator(described).validate(fitting)


def test_a_players_traffic_fits_the_schemas(service):
    document = schema.all_schemas()["players"]
    for part, messages in traffic_of_a_player(service).items():
        for message in messages:
            validator(document, part).validate(message)
    assert not validator(document, "reply").is_valid(message | {"view": {"name": 1}})


def test_real_answers_and_results_fit_the_schemas(service):
    document = schema.common_schema()
    service.quick_match("m", [{"player": "a"}, {"player": "b"}])
    service.projected()
    validator(document, "result").validate(service.bodies(service.keys.results)[0])
    values = {"match": "m", "player": "a", "players": ["a"], "reason": "a test"}
    Cup(service.client, players=()).send("AbortTournament")
    values["tournament"] = "cup"
    for kind in schema.ANSWERS:
        required = document["$defs"][kind].get("required", ())
        fields = {name: value for name, value in values.items() if name in required}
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
