"""Input that is within the limits on size, and made to be costly, is refused within small means."""

import gzip
import json
import resource
import subprocess

import pytest

from tests.support.games import ROOT
from tests.support.servers import TURNLOG
from turnlog_domain.kernel.log.canonical import digest

LOG = gzip.decompress((ROOT / "tests/golden/duel-rules-1.jsonl.gz").read_bytes())
HEADER = LOG.partition(b"\n")[0] + b"\n"


def forged_pack(cards):
    header = json.loads(HEADER)
    header["content"]["cards"] = cards
    return json.dumps(header | {"pack": digest(header["content"])}).encode()


CASES = {
    "an array of objects": ("audit", lambda: b"[" + b"{}," * 22_000_000 + b"{}]", "not a turnlog"),
    "lines of zeros": ("audit", lambda: HEADER + b"0\n" * 33_000_000, "commit 1: expected a"),
    "blank lines": ("audit", lambda: HEADER + b"\n" * 70_000_000, "limit of 64 MiB"),
    "a long header": ("audit", lambda: b'{"a":[' + b"[[]]," * 12_000_000, "limit of 6 MiB"),
    "a wide commit": (
        "replay",
        lambda: HEADER + b'{"a":[' + b"{}," * 1_500_000 + b"0]}",
        "more values",
    ),
    "a pack of faults": ("audit", lambda: forged_pack([{"x": 0}] * 90_000), "more faults than"),
    "a long key": ("pack check", lambda: b"a" + b".a" * 30_000 + b" = 1", "nested more than 32"),
    "a long heading": ("pack check", lambda: b"[a" + b'."a"' * 30_000 + b"]", "nested more than"),
    "many keys": (
        "pack check",
        lambda: b"".join(b"k%d%b=1\n" % (n, b".a" * 30) for n in range(60_000)),
        "more values",
    ),
    "a wide scenario": ("scenario", lambda: b"[" + b"{}," * 1_000_000 + b"0]", "more values"),
}


def small_means():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


@pytest.mark.full
@pytest.mark.parametrize("name", CASES)
def test_it_gets_a_short_refusal_that_names_the_cause(tmp_path, name):
    command, make, cause = CASES[name]
    (tmp_path / "file").write_bytes(gzip.compress(make(), 1))
    done = subprocess.run(
        [*TURNLOG, *command.split(), tmp_path / "file"], capture_output=True, preexec_fn=small_means
    )
    said = (done.stdout + done.stderr).decode()
    assert (done.returncode in (1, 2), cause in said, len(said) < 16_000) == (True,) * 3, said[:999]
    assert "Traceback" not in said
