import json

from tests.support.waiting import until
from turnlog import catalog
from turnlog.conformance.trial import Trial
from turnlog.roles.effects import Effects
from turnlog.roles.worker import Worker
from turnlog.store.queues import timers

TILES = {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]}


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


def test_a_seat_that_overruns_its_clock_forfeits(stepped):
    stepped.send("c", None, **TILES, clock={"move_seconds": 1}, join=True)
    for name, seat, command in (("a", 0, "JoinMatch"), ("b", 1, "JoinMatch"), ("k", 0, "KeepHand")):
        stepped.send(name, seat, type=command)
    stepped.pass_time(1600)
    *_, started, _, timeout = stepped.commits()
    assert timeout["queued"] >= started["at"] + 1000
    result, database = stepped.store.events.log("m").verify().result, stepped.store.database
    assert (result.ranks, result.reason) == ((1, 2), "timeout")
    assert not database.redis.exists(database.keys_of("m").timers)


def test_a_move_that_was_queued_in_time_counts_although_the_worker_was_away(stepped):
    [deadline, _] = stepped.send("c", None, **TILES, clock={"move_seconds": 1})["deadlines"]
    keep = {"id": "k", "match": "m", "command": {"type": "KeepHand"}}
    stepped.store.commands.submit(("m", json.dumps(keep | {"seat": n}).encode()) for n in (0, 1))
    stepped.skip(1400)
    stepped.store.commands.submit([("m", b'{"timer":"clock","match":"m"}')])
    stepped.pass_time(200)
    _, *moves = stepped.commits()
    assert [each["command"] for each in moves] == [keep["command"]] * 2
    assert all(each["queued"] < deadline < each["at"] for each in moves)


def events_after_creation(stepped):
    return [event["type"] for commit in stepped.commits()[1:] for event in commit["events"]]


def test_a_silent_seat_gets_the_default_move(stepped):
    stepped.send("c", None, **TILES, clock={"move_seconds": 1, "on_timeout": "default_move"})
    stepped.pass_time(1600)
    assert events_after_creation(stepped)[:4] == ["SeatTimedOut"] * 2 + ["HandKept"] * 2


def test_after_an_outage_clocks_start_afresh(stepped):
    stepped.send("c", None, **TILES, clock={"move_seconds": 1})
    stepped.skip(11_000)
    stepped.pass_time(2400)
    kinds = events_after_creation(stepped)
    assert kinds == ["ClocksRestarted", "SeatTimedOut", "SeatTimedOut", "MatchEnded"]
    assert stepped.store.events.log("m").verify().ok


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
