"""A sealed log proves by itself that it is the match that was played."""

import json
import subprocess
import sys

import pytest

from tests.services.cli.test_audit import audit, chained_again  # noqa: F401
from tests.support.games import ROOT
from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog import catalog
from turnlog.cli import run
from turnlog.launch.roles import new_role
from turnlog.logfile import Log
from turnlog.roles.worker import Worker
from turnlog.roles.worker.sealing import WorkerKey
from turnlog.store.archive.logs import UPGRADED
from turnlog.store.operations.status import status_of
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.records import Seal
from turnlog_domain.kernel.log.seal import SealKey
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import CreateMatch, Resign
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.kernel.match.decider import decide

KEY, OTHER = SealKey(bytes(range(32))), SealKey(bytes(32))


def written(sealer, name="m", player="ann", id="c", at=5, choice=0, moves=4, resigner=0):
    """A log that follows the rules. A forger can write any such, once the secret is out."""
    game = catalog.game_named("tiles")
    match = Match.new(name, game, catalog.shipped_pack(game), b"s" * 32)
    match.sealer, seats = sealer, ({"player": player}, {})
    lines = [decide(match, Submission(id, None, CreateMatch("tiles", seats), 1, 1)).line]
    for number in range(moves):
        seat = match.lifecycle.waiting[0]
        move = match.ask(seat)[1][choice if number == 3 else 0]
        lines.append(decide(match, Submission(f"m{number}", seat, move, at, at)).line)
    lines.append(decide(match, Submission("r", resigner, Resign(), 9, 9)).line)
    return Log.stored([canonical(match.header), *lines], match.content.source).text()


TRUE = written(KEY)
SEAL = Seal(**json.loads(TRUE.splitlines()[-1])["seal"])
FORGERIES = {
    "an id": {"id": "x"},
    "a time": {"at": 6},
    "a player": {"player": "eve"},
    "a move": {"choice": 1},
    "a cut tail": {"moves": 2, "resigner": 1},
    "the header, or a seal from another match": {"name": "other"},
}


def test_only_a_known_key_or_a_receipt_looks_like_success(audit):  # noqa: F811
    receipt = json.loads(TRUE.splitlines()[3])["head"]
    assert (
        "verified: this is the match that the operator recorded"
        in audit(TRUE, "--key", KEY.public)[1]
    )
    assert "verified: this is the match that you played" in audit(TRUE, "--head", receipt)[1]
    status, said = audit(TRUE)
    assert (status, "unproven" in said, f"unknown key {KEY.public}" in said) == (0, True, True)
    verdict = json.loads(audit(TRUE, "--key", OTHER.public, "--key", KEY.public, "--json")[1])
    assert (verdict["proof"], verdict["sealed_with"]) == ("seal", KEY.public)
    assert audit(TRUE, "--key", "abc")[0] == 2


@pytest.mark.parametrize("change", FORGERIES)
def test_a_forgery_fails_whatever_is_done_about_its_seal(audit, tmp_path, change):  # noqa: F811
    kept = written(lambda _: SEAL, **FORGERIES[change])
    assert (audit(kept)[0], "the seal is broken" in audit(kept)[1]) == (1, True)
    for sealer in (None, OTHER):
        forged = written(sealer, **FORGERIES[change])
        assert (audit(forged)[0], audit(forged, "--key", KEY.public)[0]) == (0, 1)
    for log, status in ((TRUE, 0), (kept, 1), (forged, 1), (written(None), 1)):
        (tmp_path / "log").write_bytes(log)
        command = [
            sys.executable,
            ROOT / "examples/verify.py",
            tmp_path / "log",
            "--key",
            KEY.public,
        ]
        assert subprocess.run(command, capture_output=True).returncode == status


def test_a_seal_belongs_on_the_last_commit(audit):  # noqa: F811
    log = [json.loads(line) for line in TRUE.splitlines()]
    log[2]["seal"] = log[-1].pop("seal")
    assert "failed: commit 2" in audit(chained_again(log))[1]


def test_the_vector_in_the_docs_is_true():
    page = (ROOT / "docs/audit.md").read_text()
    seal = KEY("3ebd1152c1a85263bdc4120737997693bbddc5dd98df8876f7fc346380bcb456")
    assert seal.key in page
    assert seal.signature in page


def ended(service, match):
    service.client.create(match, "tiles")
    service.client.send(match, {"type": "AbortMatch"}).unwrap()
    return service.commits(match)[-1]["seal"]["key"]


def test_a_worker_that_takes_the_shared_key_during_a_comparison_does_not_dissent(bare, monkeypatch):
    first, second = (new_role(Worker, bare.store, bare.settings).seal_key for _ in range(2))
    first.publish()
    public = bare.store.seal_keys.public

    def with_a_takeover_meanwhile():
        monkeypatch.setattr(bare.store.seal_keys, "public", public)
        second.publish()
        return public()

    monkeypatch.setattr(bare.store.seal_keys, "public", with_a_takeover_meanwhile)
    second.compare()
    assert not bare.redis.exists(bare.keys.dissent)


@pytest.mark.full
def test_a_key_is_made_kept_and_replaced_and_workers_that_disagree_say_so(bare, tmp_path):
    with bare.run(Worker):
        first = ended(bare, "a")
    bare.run(Worker)
    assert ended(bare, "b") == first == bare.redis.hget(bare.keys.meta, "public_key").decode()
    (tmp_path / "key").write_text(f"\ufeff{bytes(range(32)).hex().upper()}\r\n")
    worker = bare.spawn("worker", "--seal-key-file", tmp_path / "key")
    until(
        lambda: any("seal key" in each and first in each for each in status_of(bare.store).problems)
    )
    assert bare.store.seal_keys.public() == [first, KEY.public]
    assert {ended(bare, f"m{number}") for number in range(12)} == {first, KEY.public}
    assert bytes(range(32)).hex() not in worker.said().lower()
    assert turnlog("audit", "--all", *bare.flags).returncode == 0
    assert turnlog("audit", "--all", "--key", KEY.public, *bare.flags).returncode == 1
    refused = turnlog("worker", *bare.flags, TURNLOG_SEAL_KEY="hunter2")
    assert (refused.returncode, "hunter2" in refused.stderr) == (2, False)


def test_the_gateway_serves_its_keys_and_tells_a_forgery_from_the_true_log(service, gateway):
    http, key = gateway(), ended(service, "m")
    assert http.get("/api/keys").json() == {"public_key": key, "public_keys": [key]}
    logs = (service.client.export("m"), TRUE)
    verdicts = [http.post("/api/replays", content=log).json()["verdict"] for log in logs]
    assert [each["proof"] for each in verdicts] == ["seal", "consistency"]


@pytest.mark.parametrize(("kernel", "sealer"), [(3, None), (3, OTHER), (1, None), (1, OTHER)])
def test_a_stored_match_fails_without_the_sites_seal(bare, monkeypatch, capsys, kernel, sealer):
    monkeypatch.setattr("turnlog_domain.kernel.match.aggregate.KERNEL", kernel)
    monkeypatch.setattr("turnlog.cli.playing.audit.in_parallel", map)
    monkeypatch.setattr(WorkerKey, "__bool__", lambda _: bool(sealer), raising=False)
    monkeypatch.setattr(WorkerKey, "__call__", lambda _, head: sealer(head))
    bare.run(Worker)
    bare.client.create("m", "tiles")
    head = bare.client.send("m", {"type": "AbortMatch"}).head

    def statuses():
        ways = (["--all"], ["--match", "m"], ["--match", "m", "--head", head])
        return {run(["audit", *way, *bare.flags]) for way in ways}

    assert statuses() == {1}
    assert capsys.readouterr().out.count("not sealed with the operator's key") == 3
    bare.store.archive.logs.set_facts({UPGRADED: b""})
    assert statuses() == {0 if (kernel, sealer) == (1, None) else 1}
