import gzip
import json
import re
import subprocess
import sys

import pytest

from tests.support.games import ROOT, Liars, Revised, example, install
from tests.support.logs import verdict_on
from tests.support.servers import turnlog
from turnlog import catalog, logfile
from turnlog.cli import run
from turnlog.conformance.trial import Trial
from turnlog.roles.worker import Worker
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.chain import Chain, commitment, dice_key, seeded_secret


def played(choices="one way"):
    trial = Trial(catalog.game_named("tiles"), {}, 2, "audit")
    trial.dice = Dice(choices.encode())
    trial.finish()
    return trial.log().text()


TEXT = played()
RECEIPT = json.loads(TEXT.splitlines()[-1])["head"]


def records():
    return [json.loads(line) for line in TEXT.splitlines()]


def chained_again(log):
    header = {key: value for key, value in log[0].items() if key != "content"}
    chain = Chain(bytes.fromhex(header["secret"]))
    head = chain.link("", canonical(header))
    for commit in log[1:]:
        del commit["head"]
        head = commit["head"] = chain.link(head, canonical(commit))
    return log


@pytest.fixture
def audit(tmp_path, capsys):
    def audit(log, *flags):
        data = log if isinstance(log, bytes) else "\n".join(map(json.dumps, log)).encode()
        (tmp_path / "log").write_bytes(data)
        status = run(["audit", str(tmp_path / "log"), *flags])
        return status, "".join(capsys.readouterr())

    return audit


def test_the_verdict_says_whether_it_had_a_receipt(audit):
    assert audit(TEXT)[0] == 0
    assert "unproven: the log follows the rules, but anyone could have written it" in audit(TEXT)[1]
    assert "tied to the final receipt" in audit(TEXT, "--head", RECEIPT.upper())[1]
    assert "up to commit 3 of" in audit(TEXT, "--head", records()[3]["head"])[1]
    assert json.loads(audit(TEXT, "--json")[1])["status"] == "verified"


TAMPERINGS = {
    "dropped": (lambda log: log.pop(5), "commit 5: expected version 5, found 6"),
    "doubled": (lambda log: log.insert(5, log[5]), "commit 6: expected version 6, found 5"),
    "reordered": (lambda log: log.insert(5, log.pop(6)), "commit 5: expected version 5"),
    "event dropped": (lambda log: log[5]["events"].pop(), "commit 5: the chain breaks"),
    "events reordered": (lambda log: log[5]["events"].reverse(), "commit 5: the chain breaks"),
    "field added": (lambda log: log[5]["events"][0].update(x=1), "commit 5: the chain breaks"),
    "time": (lambda log: log[5].update(at=log[5]["at"] + 1), "commit 5: the chain breaks"),
    "player": (lambda log: log[1]["command"]["seats"][0].update(player="p"), "commit 1: the chain"),
    "header": (lambda log: log[0].update(match="other"), "the header was changed"),
    "pack": (
        lambda log: log[0]["content"].update(usual_player_level=1),
        "header: expected the pack",
    ),
    "secret": (lambda log: log[0].update(secret="0" * 64), "header: the secret"),
    "cut tail": (lambda log: log.pop(), "incomplete"),
    "tail added": (lambda log: log.append(log[-1] | {"version": len(log)}), "failed"),
}


@pytest.mark.parametrize("name", TAMPERINGS)
def test_tampering_is_found_and_placed(audit, name):
    tamper, expected = TAMPERINGS[name]
    tamper(log := records())
    status, said = audit(log)
    assert (status, expected in said) == (1, True), said


def test_a_forgery_with_the_right_secret_is_found_by_the_rules_and_the_dice(audit):
    log = records()
    first = next(each for each in log[1]["events"] if each["type"] == "BoardLaid")
    first["first"] = 1 - first["first"]
    assert re.search(
        r"commit 1: by the rules and the dice, expected \d at `events\[4\].first`",
        audit(chained_again(log))[1],
    )
    log = records()
    move = next(each for each in log[1:] if each["command"]["type"] == "PlaceCard")
    move["command"]["cell"] = [9, 9]
    assert f"commit {move['version']}: expected a refusal (T1)" in audit(chained_again(log))[1]


def test_only_a_receipt_tells_another_legal_log_from_the_one_that_was_played(audit):
    other = played("another way")
    assert audit(other)[0] == 0
    status, said = audit(other, "--head", RECEIPT)
    assert (status, "is not in the chain" in said) == (1, True)


@pytest.mark.parametrize("change", [{"format": 2}, {"rules": 99}, {"game": "go"}])
def test_what_this_version_cannot_read_is_never_called_tampered(audit, change):
    log = records()
    log[0].update(change)
    status, said = audit(log)
    assert (status, "failed" in said) == (2, False)


SAVINGS = {
    "crlf": TEXT.replace(b"\n", b"\r\n"),
    "bom": b"\xef\xbb\xbf" + TEXT,
    "utf-16": TEXT.decode().replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": TEXT.decode().encode("utf-16-le"),
    "blank lines": b"\n" + TEXT.replace(b"\n", b"\n \n"),
    "pretty": "\n".join(
        json.dumps(dict(reversed(each.items())), indent=2) for each in records()
    ).encode(),
    "slurped": json.dumps(records()).encode(),
    "with points": "\n".join(
        json.dumps(json.loads(line, parse_int=float)) for line in TEXT.splitlines()
    ).encode(),
    "one point": TEXT.replace(b'"version":3,', b'"version":3.0,'),
    "gzip": gzip.compress(TEXT),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_a_log_verifies_however_it_was_saved(audit, name):
    assert audit(SAVINGS[name], "--head", RECEIPT)[0] == 0


@pytest.mark.parametrize("name", ["crlf", "pretty", "slurped"])
def test_a_log_verifies_wherever_its_reads_are_cut(audit, monkeypatch, name):
    monkeypatch.setattr(logfile, "MIB", 97)
    longest = max(len(json.dumps(each, indent=2)) for each in records())
    monkeypatch.setattr(logfile, "RECORD_LIMIT", longest)
    assert len(SAVINGS[name]) > logfile.RECORD_LIMIT
    assert audit(SAVINGS[name], "--head", RECEIPT)[0] == 0


def test_a_log_can_come_on_standard_input():
    assert turnlog("audit", "-", stdin=gzip.compress(TEXT)).returncode == 0


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        (b"", 2, "not a turnlog log"),
        (b"hello", 2, "not a turnlog log"),
        (b'{"a": 1}', 2, "not a turnlog log"),
        (b"\x89PNG\xff", 2, "not UTF-8"),
        (b'{"a":' + b"[" * 100_000, 2, "nested"),
        (gzip.compress(b" " * (2 << 20)), 2, "limit of 1 MiB"),
        (gzip.compress(TEXT)[:-20], 2, "gzip data is damaged"),
        (TEXT.replace(b'"version":3,', b'"version":9,"version":3,'), 1, "commit 3: the key"),
        (TEXT[:-100], 1, "incomplete"),
        (gzip.compress(TEXT)[:15] + b"\xff" * 99, 2, "gzip data is damaged"),
        (TEXT.replace(b'"match":"', b'"match":"\\ud800', 1), 2, "surrogate"),
        (TEXT.replace(b"\n", b" ").replace(b'"seat":null', b'"seat":NaN', 1), 1, "commit 1"),
    ],
    ids=range(12),
)
def test_what_is_no_whole_log_is_refused_with_the_cause(audit, monkeypatch, data, status, cause):
    monkeypatch.setattr(logfile, "LOG_LIMIT", 1 << 20)
    found, said = audit(data)
    assert (found, cause in said) == (status, True), said


@pytest.mark.full
def test_stored_matches_are_exported_and_audited(service):
    heads = [service.quick_match(match).head for match in ("a", "b", "c")]
    service.client.create("live", "tiles")
    assert turnlog("audit", "--match", "a", "--head", heads[0], *service.flags).returncode == 0
    assert turnlog("audit", "--match", "none", *service.flags).returncode == 2
    assert "--unsafe-live" in turnlog("export", "live", *service.flags).stderr
    assert turnlog("export", "live", "--unsafe-live", *service.flags).stdout.count("\n") == 2
    service.redis.rpop(service.keys_of("b").log("b"))
    done = turnlog("audit", "--all", "--json", *service.flags)
    report = json.loads(done.stdout)
    assert (done.returncode, report["verified"], report["running"], report["failed"]) == (
        1,
        2,
        1,
        1,
    )
    assert report["faults"][0]["match"] == "b"


def test_a_match_keeps_its_rules_version(bare, monkeypatch):
    ones = {"type": "Bid", "count": 1, "face": 1}
    install(monkeypatch, Liars())
    with bare.run(Worker):
        bare.client.create("old", "liars")
    install(monkeypatch, Revised())
    bare.run(Worker)
    bare.client.create("new", "liars")
    assert [bare.client.send(match, ones, seat=0).ok for match in ("old", "new")] == [True, False]
    for match, rules in (("old", 1), ("new", 2)):
        head = bare.finish(match).head
        assert (bare.log(match).header["rules"], bare.log(match).verify([head]).ok) == (rules, True)


@pytest.mark.full
def test_a_match_keeps_its_pack(service, tmp_path):
    text = turnlog("pack", "show", "tiles").stdout
    for match, level in (("old", 1), ("new", 10)):
        (tmp_path / "pack.toml").write_text(
            text.replace("usual_player_level = 5", f"usual_player_level = {level}")
        )
        assert (
            turnlog("pack", "add", "house", tmp_path / "pack.toml", *service.flags).returncode == 0
        )
        service.client.create(match, "tiles", pack="house")
    for match, level in (("old", 1), ("new", 10)):
        head, log = service.finish(match).head, service.log(match)
        assert (log.content["usual_player_level"], log.verify([head]).ok) == (level, True)


def test_the_independent_verifier_agrees(service, tmp_path):
    head = service.quick_match(
        "m", [{"player": 'é\u2028"\x01😀'}, {}], labels={"￿": "", "😀": "\x7f"}
    ).head
    text = service.client.export("m")

    def verify(data, receipt):
        (tmp_path / "log").write_bytes(data)
        command = [
            sys.executable,
            "-I",
            "-S",
            ROOT / "examples/verify.py",
            tmp_path / "log",
            receipt,
        ]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    assert verify(text, head) == "the commitment and the chain hold"
    assert verify(text, "0" * 64) == "the receipt is not in the chain"
    assert (
        verify(text.replace(b'"version":3', b'"version":3,"x":1'), head)
        == "the chain breaks at commit 3"
    )


def test_the_documented_vectors_are_what_both_implementations_give():
    page = (ROOT / "docs/audit.md").read_text()
    secret, bounds = seeded_secret("vector"), [6] * 8 + [3_000_000_000] * 3
    chain, dice = Chain(secret), Dice(dice_key(secret, ["a", "é"]), 1)
    draws = [dice.below(bound) for bound in bounds]
    assert example("verify", "verify.py").draws(secret, ["a", "é"], 1, bounds) == draws
    first = chain.link("", canonical({"b": "é", "a": 1}))
    vectors = [
        secret.hex(),
        commitment(secret),
        first,
        chain.link(first, b'{"version":1}'),
        dice_key(secret, ["a", "é"]).hex(),
        ", ".join(map(str, draws[:8])),
        ", ".join(map(str, draws[8:])),
    ]
    assert [vector for vector in vectors if vector not in page] == []


@pytest.mark.parametrize("tail", [b"garbage", b'{"version": 99, "at', b"x" + TEXT.splitlines()[-1]])
def test_anything_after_the_end_fails_the_audit(audit, tail):
    assert "failed: commit" in audit(TEXT + tail, "--head", RECEIPT)[1]


def test_a_log_that_is_cut_anywhere_is_incomplete():
    start = TEXT.index(b"\n")
    for end in (*range(start, start + 400), *range(len(TEXT) - 200, len(TEXT) - 1)):
        assert verdict_on(TEXT[:end]).status == "incomplete", end
