"""A program written against a release keeps working."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.golden.make import agreed_draw
from tests.released import make
from tests.released.opening import all_but_the_first
from tests.support.games import SHIPPED, example
from tests.support.servers import environment
from turnlog import conformance
from turnlog.cli import run
from turnlog.roles.bots import Bots

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


@pytest.fixture
def surface(release):
    return json.loads(gzip.decompress((release / "surface.json.gz").read_bytes()))


def accepts_the_same_calls(old, new):
    """Whether `new` has each old parameter in its place, and asks for nothing more."""
    kinds = {name: kind for name, kind, _ in new}
    positions = [[name for name, kind, _ in each if kind in POSITIONAL] for each in (old, new)]
    required = [{name for name, _, needed in each if needed} for each in (old, new)]
    return (
        all(kinds.get(name) == kind for name, kind, _ in old)
        and positions[1][: len(positions[0])] == positions[0]
        and required[1] <= required[0]
    )


def test_every_released_name_is_there_and_takes_the_same_calls(surface):
    today = make.python_names()
    assert surface["python"].keys() - today.keys() == set()
    described = {name: old for name, old in surface["python"].items() if old is not None}
    assert [n for n, old in described.items() if not accepts_the_same_calls(old, today[n])] == []


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (lambda a, b=1, *, c=2: 0, True),
        (lambda a, c=2, b=1: 0, False),
        (lambda a, b: 0, False),
        (lambda a, renamed=1: 0, False),
    ],
)
def test_a_changed_signature_is_noticed(new, expected):
    old = make.parameters(lambda a, b=1: 0)
    assert accepts_the_same_calls(old, make.parameters(new)) is expected


@pytest.mark.full
def test_every_released_command_keeps_its_flags(surface, capsys, monkeypatch):
    def help_of(*arguments):
        assert run(arguments) == 0
        return capsys.readouterr().out.encode()

    monkeypatch.setattr(make, "turnlog", help_of)
    today = make.flags_of()
    lost = {name: set(flags) - set(today[name]) for name, flags in surface["flags"].items()}
    assert {name: flags for name, flags in lost.items() if flags} == {}


def route_parts(openapi):
    """Each route with each of its parameters, and each field of each body."""
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            yield method, path, operation["operationId"]
            yield from ((method, path, each["name"]) for each in operation.get("parameters", ()))
    for name, schema in openapi["components"]["schemas"].items():
        # Where two types share a name, the framework puts their modules' names before it.
        yield from ((name.rpartition("_")[2], field) for field in schema.get("properties", ()))


def test_every_released_route_keeps_its_parameters_and_fields(surface, gateway):
    today = gateway().get("/api/schema/openapi.json").json()
    assert set(route_parts(surface["openapi"])) - set(route_parts(today)) == set()


@pytest.mark.full
@pytest.mark.parametrize("game", SHIPPED)
def test_the_released_verifier_verifies_new_logs(unpacked, service, game):
    seats = [{"player": "a"}, {"player": "名前"}]
    service.client.create("m", game, seats, options=make.GAMES[game], clock={"move_seconds": 600})
    head = service.finish("m").head
    (unpacked / "new.jsonl").write_bytes(service.client.export("m"))
    command = [sys.executable, "-I", "-S", unpacked / "verify.py", unpacked / "new.jsonl", head]
    assert subprocess.run(command, capture_output=True).stdout.startswith(b"the commitment and")


def test_the_released_verifier_verifies_a_log_that_records_doors(unpacked, service):
    service.client.create("m", "tiles")
    head = service.client.send("m", {"type": "Resign"}, seat=0, via="g:0123456789ab").head
    (unpacked / "doors.jsonl").write_bytes(log := service.client.export("m"))
    assert b'"via":"g:0123456789ab"' in log
    command = [sys.executable, "-I", "-S", unpacked / "verify.py", unpacked / "doors.jsonl", head]
    assert subprocess.run(command, capture_output=True).stdout.startswith(b"the commitment and")


@pytest.mark.full
def test_the_released_verifier_verifies_an_agreed_draw(unpacked):
    (unpacked / "draw.jsonl").write_bytes(agreed_draw())
    command = [sys.executable, "-I", "-S", unpacked / "verify.py", unpacked / "draw.jsonl"]
    assert subprocess.run(command, capture_output=True).stdout.startswith(b"the commitment and")


@pytest.mark.full
def test_the_released_tournament_runs(unpacked, service):
    service.run(Bots)
    command = [unpacked / "tournament.py", service.url, "--namespace", service.namespace]
    said = subprocess.run([sys.executable, *command], capture_output=True, text=True).stdout
    assert sum(float(line.split(": ")[1]) for line in said.splitlines()) == 6


@all_but_the_first
def test_the_released_client_reads_todays_replies(unpacked, service):
    command = [sys.executable, "-P", Path(__file__).with_name("use_client.py")]
    variables = environment(PYTHONPATH=str(unpacked / "client"), TURNLOG_REDIS=service.url)
    done = subprocess.run([*command, service.namespace], env=variables, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    said = json.loads(done.stdout)
    assert Path(said.pop("client")).is_relative_to(unpacked)
    assert said == {game: service.client.observe(game).head for game in SHIPPED}


@pytest.mark.full
def test_a_game_written_against_the_release_conforms(unpacked):
    game = example("released_liars", unpacked / "turnlog_liars/__init__.py").Liars()
    for check in conformance.CHECKS:
        check(game)
