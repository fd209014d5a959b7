"""Types that are generated from the schemas accept real messages, and reject wrong ones."""

import json
import subprocess
import sys

import pytest

from tests.support.games import ROOT, SHIPPED, example, installed_elsewhere
from tests.support.servers import turnlog
from tests.support.service import Service
from tests.support.traffic import traffic_of, traffic_of_a_player
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker

pytestmark = pytest.mark.full

SCHEMAS = (*SHIPPED, "players", "common")
NODE_TOOLS = ROOT / "node_modules/.bin"
MISUSE = """
export const row = (move: Command): number => (move.type === "PlaceCard" ? move.cell[0] : 0);
// @ts-expect-error Only some commands have a cell.
export const cell = (command: Command) => command.cell.length;
// @ts-expect-error A cell has two numbers.
export const long: Command = { type: "PlaceCard", card: "a", cell: [1, 2, 3] };
// @ts-expect-error That is another game's.
export const foreign: Command = { type: "EndTurn" };
"""
QUERIES = [{"type": "ListGames"}, {"type": "ListMatches", "limit": 9}, {"type": "GetStats"}]


@pytest.fixture(scope="module")
def traffic(server, tmp_path_factory):
    """By schema, and then by part."""
    with Service(server.url, tmp_path_factory.mktemp("traffic")) as service:
        service.run(Worker, Effects, Projector)
        found = {game: traffic_of(service, game) for game in SHIPPED}
        found["players"] = traffic_of_a_player(service)
        service.projected()
        common = {each["type"]: [service.client.query(**each)] for each in QUERIES}
        common["query"] = [{"id": "q", "reply_to": "me", "query": each} for each in QUERIES]
        common["result"] = service.bodies(service.keys.results)
        return found | {"common": common}


@pytest.fixture(scope="module")
def schemas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("schemas")
    for name in SCHEMAS:
        (folder / f"{name}.json").write_text(turnlog("schema", name).stdout)
    return folder


def succeeds(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def constants(messages_by_type):
    return "".join(
        f"export const all{number}: Array<{kind}> = {json.dumps(messages, indent=1)};\n"
        for number, (kind, messages) in enumerate(messages_by_type.items())
    )


def compiles(folder):
    succeeds(NODE_TOOLS / "tsc", "--noEmit", "--strict", *folder.glob("*.ts"), cwd=folder)


def test_our_own_module(traffic, tmp_path):
    sixth = installed_elsewhere(tmp_path / "site", "tests.support.games:Liars")
    (tmp_path / "turnlog.ts").write_text(turnlog("schema", "--typescript", **sixth).stdout)
    typed = {
        f"T.{name.title()}.{part.title()}": messages
        for name in (*SHIPPED, "players")
        for part, messages in traffic[name].items()
    }
    typed |= {f'T.Answers["{each["type"]}"]': traffic["common"][each["type"]] for each in QUERIES}
    typed |= {
        "T.QueryEnvelope": traffic["common"]["query"],
        "T.MatchResult": traffic["common"]["result"],
        "T.Command": [traffic["hexwar"]["command"][0], {"type": "Bid", "count": 1, "face": 2}],
        "T.Gateway.Follow": [{"type": "follow", "match": "m"}],
        "T.Gateway.NewGuest": [{"name": "a"}],
    }
    imports = 'import type * as T from "./turnlog.js";\ntype Command = T.Tiles.Command;\n'
    (tmp_path / "use.ts").write_text(imports + constants(typed) + MISUSE)
    compiles(tmp_path)


def test_json_schema_to_typescript(traffic, schemas, tmp_path):
    succeeds(NODE_TOOLS / "json2ts", "-i", schemas, "-o", tmp_path, "--no-format", cwd=schemas)
    for name, parts in traffic.items():
        use = f'import type {{ {name.title()} as Parts }} from "./{name}.js";\n'
        use += constants({f'Required<Parts>["{part}"]': each for part, each in parts.items()})
        if name == "tiles":
            use += f'type Command = Required<Parts>["command"];\n{MISUSE}'
        (tmp_path / f"use-{name}.ts").write_text(use)
    compiles(tmp_path)


@pytest.mark.parametrize("name", SCHEMAS)
def test_datamodel_code_generator(traffic, schemas, tmp_path, name):
    import pydantic  # `make test` collects this file without the development tools.

    generator = [sys.executable, "-m", "datamodel_code_generator", "--formatters", "builtin"]
    files = ["--input", schemas / f"{name}.json", "--output", tmp_path / "models.py"]
    succeeds(*generator, *files, "--input-file-type", "jsonschema", cwd=tmp_path)
    parts = example(f"models_of_{name}", tmp_path / "models.py").Model
    for part, messages in traffic[name].items():
        for message in messages:
            read = parts.model_validate({part: message})
            written = read.model_dump(mode="json", by_alias=True, exclude_unset=True)
            assert written == {part: message}
    with pytest.raises(pydantic.ValidationError):
        parts.model_validate({"query" if name == "common" else "command": {"type": "Nonsense"}})
