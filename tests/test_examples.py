import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.games import ROOT
from tests.support.servers import Server, environment
from tests.support.service import Service
from turnlog.roles.bots import Bots
from turnlog.roles.worker import Worker
from turnlog.runtime.binary import server_binary


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_tournament_reads_its_results_through_a_consumer_group(service):
    service.run(Bots)
    command = [ROOT / "examples/tournament.py", service.url, "--namespace", service.namespace]
    said = output(sys.executable, *command)
    points = dict(line.split(": ") for line in said.splitlines())
    assert sum(map(float, points.values())) == 6
    assert output(sys.executable, *command) == said
    assert service.redis.xinfo_groups(service.keys.results) == []


@pytest.mark.full
def test_the_node_player_finishes_a_match(service):
    service.run(Bots)
    report = json.loads(
        output("node", ROOT / "examples/player.mjs", service.url, "tiles", service.namespace)
    )
    assert service.log(report["match"]).verify([report["receipt"]]).ok


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "usage:"), (["absent"], "absent: No such file"), (["text"], "text: not a log")],
)
def test_the_verifier_says_what_is_wrong_with_its_input(tmp_path, arguments, cause):
    (tmp_path / "text").write_text("hello")
    command = [sys.executable, ROOT / "examples/verify.py", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith(cause)


def test_the_first_match_in_the_docs_works_as_typed(server, tmp_path):
    page = (ROOT / "docs/integrating.md").read_text()
    script = re.search(r"```sh\n(alias .*?)```", page, re.DOTALL)[1].partition("\n")[2]
    cli = shutil.which("redis-cli") or server_binary().with_name("valkey-cli")
    with Service(server.url, tmp_path, namespace="turnlog", partitions=8) as service:
        service.run(Worker)
        said = output("sh", "-ec", f'r() {{ {cli} -u {server.url} "$@"; }}\n{script}')
        assert [reply["ok"] for reply in service.replies("me", 5)] == [True] * 5
        assert service.client.observe("m1").status == "finished"
    assert '"MatchCreated"' in said


def test_the_python_client_in_the_docs_works_as_typed(tmp_path):
    page = (ROOT / "docs/integrating.md").read_text()
    script = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    with (
        Server(tmp_path / "server") as server,
        Service(server.url, tmp_path, namespace="turnlog") as service,
    ):
        service.run(Worker, Bots)
        said = output(sys.executable, "-c", script.replace("redis://127.0.0.1:6390", server.url))
        assert service.client.observe("m2").status == "finished"
    assert "ranks" in said


@pytest.mark.full
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo_outside_the_checkout_and_takes_a_sixth_game(tmp_path, source):
    wanted = f"git+file://{ROOT}"
    if source == "wheel":
        output(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
        [wanted] = tmp_path.glob("*.whl")
    output(sys.executable, "-m", "venv", tmp_path / "venv")
    tools, away = tmp_path / "venv/bin", {"cwd": tmp_path, "env": environment()}
    output(tools / "pip", "install", "--no-compile", wanted, ROOT / "examples/liars", "pytest")
    assert "verified" in output(tools / "turnlog", "demo", **away)
    assert "verified" in output(tools / "turnlog", "demo", "liars", **away)
    shutil.copy(ROOT / "examples/liars/test_liars.py", tmp_path)
    assert "10 passed" in output(tools / "pytest", "test_liars.py", **away)
