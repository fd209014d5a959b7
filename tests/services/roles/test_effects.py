from tests.support.waiting import until
from turnlog import catalog
from turnlog.conformance.trial import Trial
from turnlog.roles.effects import Effects
from turnlog.roles.worker import Worker
from turnlog.store.queues import timers

KEEP = {"type": "KeepHand"}


def play_until_a_counter_is_due(service):
    """Replays, through the queue, a seeded match in which a Spy is revealed."""
    for seed in map(str, range(100)):
        trial = Trial(catalog.game_named("tiles"), {}, 2, seed)
        trial.finish()
        effects = [line for line in trial.lines if b"ResolveEffect" in line]
        if effects and b"SpyRevealed" in effects[0]:
            break
    service.client.create("m", "tiles", seed=seed)
    for line in trial.lines[1 : trial.lines.index(effects[0])]:
        commit = trial.match.codec.commit(line)
        reply = service.client.send("m", commit.command, seat=commit.seat).unwrap()
    return reply


def ended(service, match="m"):
    return until(lambda: (seen := service.client.observe(match, since=0)).result and seen)


def test_the_match_waits_for_the_timed_worker_to_reveal_a_spy(bare):
    bare.run(Worker)
    due = play_until_a_counter_is_due(bare)
    assert (due.status, due.waiting) == ("resolving", [])
    assert bare.client.send("m", {"type": "Pass"}, seat=0).error.code == "not_your_turn"
    bare.run(Effects)
    events = until(lambda: bare.client.observe("m", since=due.version).events)
    assert "SpyRevealed" in [event["type"] for event in events]
    assert bare.commits("m")[due.version]["id"] == f"@effect:{due.version}"


def test_a_timer_that_is_early_late_or_repeated_changes_nothing(bare):
    bare.run(Worker)
    due = play_until_a_counter_is_due(bare)
    for kind in ("clock", "idle", "effect", "effect", "clock"):
        bare.post(b'{"timer":"%b","match":"m"}' % kind.encode())
    assert bare.client.observe("m").version == due.version + 1
    assert bare.redis.zrange(bare.keys_of("m").timers, 0, -1) == [b"idle/m"]


def test_a_seat_that_overruns_its_clock_forfeits(service):
    service.client.create("m", "tiles", clock={"move_seconds": 1}, join=True)
    for name, seat, command in (("a", 0, "JoinMatch"), ("b", 1, "JoinMatch"), ("c", 0, "KeepHand")):
        service.post({"id": name, "match": "m", "seat": seat, "command": {"type": command}})
    seen = ended(service)
    assert (seen.result.ranks, seen.result.reason) == ([1, 2], "timeout")
    *_, started, _, timeout = service.commits("m")
    assert timeout["queued"] >= started["at"] + 1000
    assert service.log("m").verify().ok
    assert not service.redis.exists(service.keys_of("m").timers)


def test_a_move_that_was_queued_in_time_counts_although_the_worker_was_away(bare):
    with bare.run(Worker):
        [deadline, _] = bare.client.create("m", "tiles", clock={"move_seconds": 2}).deadlines
    for seat in (0, 1):
        bare.post({"id": "k", "match": "m", "seat": seat, "reply_to": "me", "command": KEEP})
    until(lambda: bare.store.clock.now() > deadline)
    bare.post(b'{"timer":"clock","match":"m"}')
    bare.run(Worker)
    assert all(reply["ok"] for reply in bare.replies("me", 2))
    assert bare.commits("m")[2]["queued"] < deadline < bare.commits("m")[2]["at"]


def test_a_silent_seat_gets_the_default_move(service):
    service.client.create("m", "tiles", clock={"move_seconds": 1, "on_timeout": "default_move"})
    events = until(lambda: service.client.observe("m", since=1).events)
    assert [each["type"] for each in events[:4]] == ["SeatTimedOut"] * 2 + ["HandKept"] * 2


def test_after_an_outage_clocks_start_afresh(bare):
    with bare.run(Worker):
        [deadline, _] = bare.client.create("m", "tiles", clock={"move_seconds": 1}).deadlines
    until(lambda: bare.store.clock.now() > deadline + 100)
    bare.run(Worker, Effects, outage_seconds=0.5)
    kinds = [event["type"] for event in ended(bare).events if event["version"] > 1]
    assert kinds == ["ClocksRestarted", "SeatTimedOut", "SeatTimedOut", "MatchEnded"]
    assert bare.log("m").verify().ok


def test_matches_left_open_or_idle_are_aborted(bare):
    bare.run(Worker, Effects, open_seconds=0.1, idle_seconds=0.3)
    bare.client.create("open", "tiles", join=True)
    bare.client.create("idle", "tiles")
    clock = {"move_seconds": 1, "on_timeout": "default_move"}
    bare.client.create("endless", "clans", options={"turns": None}, clock=clock)
    for match in ("open", "idle", "endless"):
        assert (ended(bare, match).status, ended(bare, match).result.reason) == (
            "aborted",
            "expired",
        )
        assert bare.log(match).verify().ok


def test_a_timer_is_not_sent_again_while_it_waits_its_turn(bare):
    keys, number = bare.keys_of("m"), bare.store.partition_of("m")
    bare.redis.zadd(keys.timers, {"effect/m": 0})
    waiting = bare.redis.xadd(keys.commands, {"body": "long ago"}, id=1)
    assert bare.store.timers.claim([number], effects_only=False) == []
    bare.redis.xdel(keys.commands, waiting)
    assert bare.store.timers.claim([number], effects_only=False) == [("effect", "m")]


def test_a_timed_effect_goes_before_any_number_of_clocks(bare):
    keys, number = bare.keys_of("m"), bare.store.partition_of("m")
    bare.redis.zadd(keys.timers, {f"clock/{n}": 1 + n for n in range(5000)} | {"effect/m": 0})
    [first, *others] = bare.store.timers.claim([number], effects_only=False)
    assert (first, len(others)) == (("effect", "m"), timers.MAX_OTHERS)


def test_a_match_in_which_nobody_moved_is_unrated(service):
    seats = [{"player": "a"}, {"player": "b"}]
    service.client.create("m", "tiles", seats, clock={"move_seconds": 1}, join=True)
    for seat in (0, 1):
        service.client.send("m", {"type": "JoinMatch"}, seat=seat)
    [result] = until(lambda: service.bodies(service.keys.results))
    assert (result["result"]["ranks"], result["rated"]) == ([1, 1], False)
