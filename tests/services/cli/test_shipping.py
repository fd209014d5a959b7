"""The checks of docs/shipping-a-change.md, run with changed code against stored matches."""

import json

import pytest

from tests.support.games import HarsherTurn, Liars, install, liars
from turnlog.cli import run
from turnlog_domain.kernel import Content, Data


class Unversioned(Liars):
    turn = HarsherTurn()

    def step(self, state):
        return self.turn if (step := super().step(state)) is liars.TURN else step


def with_pack(shape):
    content = type("Pack", (Content,), {"shape": shape})
    return type("Packed", (Liars,), {"content_type": content})()


class Required(Data, frozen=True):
    bonus: int


class Defaulted(Data, frozen=True):
    bonus: int = 0


@pytest.fixture
def cli(service, monkeypatch, capsys):
    """Runs a command on an installation with an ended and a running match of liars."""
    monkeypatch.setattr("turnlog.tools.parallel.cores", lambda: 1)
    install(monkeypatch, Liars())
    service.client.create("tiles", "tiles")
    for match in ("ended", "running"):
        service.client.create(match, "liars")
    service.client.send("ended", {"type": "Bid", "count": 1, "face": 1}, seat=0).unwrap()
    service.client.send("ended", {"type": "Resign"}, seat=1).unwrap()
    service.projected()

    def cli(*arguments):
        capsys.readouterr()
        status = run([*map(str, arguments), "--json", *service.flags, f"--data={service.folder}"])
        return status, json.loads(capsys.readouterr().out or "null")

    return cli


def test_the_audit_takes_a_game_a_date_and_a_sample_and_finds_a_changed_rule(cli, monkeypatch):
    def counted(*flags):
        _, report = cli("audit", "--all", *flags)
        return report["verified"], report["running"]

    assert counted() == counted("--since", "2020-01-01") == counted("--sample", 9) == (1, 2)
    assert counted("--game", "liars") == (1, 1)
    assert counted("--game", "liars", "--since", "2999-01-01") == (0, 1)
    assert sum(counted("--sample", 2)) == 2
    for flags in (["--game", "lairs"], ["--since", "soon"], ["--sample", 0]):
        assert run(["audit", "--all", *map(str, flags)]) == 2
    assert cli("audit", "--match", "ended", "--game", "liars")[0] == 2
    install(monkeypatch, Unversioned())
    status, report = cli("audit", "--all", "--game", "liars")
    assert (status, [fault["match"] for fault in report["faults"]]) == (1, ["ended"])


def test_pack_check_warns_of_a_field_that_old_packs_lack(cli, monkeypatch, tmp_path):
    (new := tmp_path / "new.toml").write_text("bonus = 1")
    (old := tmp_path / "old.toml").write_text("")
    install(monkeypatch, with_pack(Required))
    status, report = cli("pack", "check", new, "--game", "liars", "--old", old)
    given, stored = report["warnings"]
    assert (status, given.startswith(str(old))) == (0, True)
    assert stored.endswith("can no longer be loaded: bonus: is missing; give the field a default")
    report = cli("audit", "--all", "--game", "liars")[1]
    assert report["failed"] == 2
    assert "pack cannot be loaded: bonus: is missing" in report["faults"][0]["message"]
    install(monkeypatch, with_pack(Defaulted))
    assert cli("pack", "check", new, "--game", "liars", "--old", old)[1]["warnings"] == []
