"""No outcome depends on where the queue happens to be cut into batches."""

from random import Random

import pytest

from turnlog.store.queues import command_queue

SEATS = [{"player": "a"}, {"player": "b"}]
CLOCK = {"bank_seconds": 60}
COMMANDS = {
    "m": [
        (
            None,
            {"type": "CreateMatch", "game": "tiles", "seats": SEATS, "seed": "s", "clock": CLOCK},
        ),
        *((seat, {"type": kind}) for seat in (0, 1) for kind in ("KeepHand", "Observe", "Pass")),
        *((None, {"type": kind}) for kind in ("PauseMatch", "ResumeMatch", "ResumeMatch")),
        (None, {"type": "Observe", "since": 0}),
        (None, {"type": "VoidMatch", "reason": "r"}),
        (1, {"type": "Resign"}),
    ],
    "player/a": [
        *((None, {"type": "RegisterPlayer", "name": name}) for name in "AB"),
        *((None, {"type": kind, "game": "tiles"}) for kind in ("Seek", "CancelSeek")),
        *((None, {"type": kind}) for kind in ("ErasePlayer", "Observe")),
    ],
    "oven/o": [
        *((None, {"type": "Bake", "loaves": n}) for n in (-1, 0, 1)),
        (None, {"type": "Observe"}),
    ],
}
AUDIENCES = [("m", 0), ("m", "public"), ("player/a", "owner"), ("oven/o", "baker")]


def run(host, seed, batch_sizes, monkeypatch):
    """Every reply, log and feed entry, and the updates that a follower can count on."""
    whims = Random(seed)
    for audience in AUDIENCES:
        host.listen(*audience)
    for number in range(80):
        seat, command = whims.choice(COMMANDS[stream := whims.choice(list(COMMANDS))])
        if number == 10:  # At the latest.
            stream, (seat, command) = "m", COMMANDS["m"][0]
        host.post(
            stream, f"c{whims.randrange(40)}", command, seat=seat, observe=whims.random() < 0.5
        )
    [lane] = host.worker.lanes
    while host.redis.xlen(host.keys.commands):
        size, is_forgetful = next(batch_sizes)
        monkeypatch.setattr(command_queue, "MAX_BATCH", size)
        lane.serve()
        if is_forgetful:
            host.forget()
    replies = host.replies()
    observed = [r["version"] for r in replies if r.get("match") and r["ok"] and is_observed(r)]
    promised = min(observed, default=2**30)
    updates = [u for u in host.updates() if not u.get("match") or u["version"] > promised]
    logs = [host.store.events.lines(stream, 0) for stream in COMMANDS]
    return replies, updates, logs, [fields for _, fields in host.redis.xrange(host.keys.feed)]


def is_observed(reply):
    return "view" in reply and all("version" in each for each in reply["events"])


@pytest.mark.parametrize("seed", range(8))
def test_no_outcome_depends_on_where_batches_are_cut(install, monkeypatch, seed):
    cuts = Random(seed)
    whole = run(install(), seed, iter(lambda: (256, False), None), monkeypatch)
    drawn = iter(lambda: (cuts.choice([1, 2, 3, 9]), cuts.random() < 0.3), None)
    assert run(install(), seed, drawn, monkeypatch) == whole
    assert len(whole[0]) == 80
    assert all(whole[1:])
