"""Players through the queue: names, seeks, pairing, and the tiles collection."""

import json

import pytest

from tests.support.games import install
from tests.support.party import Tug
from tests.support.servers import turnlog
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.cli import run
from turnlog.host import snapshots
from turnlog.roles.bots import Bots
from turnlog.roles.matchmaker import Matchmaker
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.operations.status import status_of
from turnlog_domain.kernel.match.guests import GUEST_PREFIX
from turnlog_domain.players import pace
from turnlog_domain.players.collecting import reward_for

SEEK, CANCEL = {"type": "Seek", "game": "tiles"}, {"type": "CancelSeek", "game": "tiles"}
ERASE = {"type": "ErasePlayer"}


def view(service, player):
    return service.client.send_player(player, {"type": "Observe"}).view


def register(service, *players, name="Someone"):
    for player in players:
        service.client.send_player(player, {"type": "RegisterPlayer", "name": name}).unwrap()


def paired(service, *players, **terms):
    for player in players:
        service.client.send_player(player, SEEK | terms).unwrap()
    [match] = until(lambda: view(service, players[0])["matches"])
    until(lambda: all(view(service, each)["matches"] == [match] for each in players))
    return match


def join(service, match, player, **brings):
    return service.client.send(match, {"type": "JoinMatch", "player": player, **brings})


def test_a_player_has_one_outcome_for_each_id_through_a_restart_and_a_snapshot(bare, monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY", 2)
    sent = [{"type": "RegisterPlayer", "name": " A\u0308nn\u202e \n B "}, CANCEL, SEEK, SEEK]
    outcomes = []
    for _ in range(2):
        with bare.run(Worker):
            replies = [bare.client.send_player("a/é 1", c, id=f"c{n}") for n, c in enumerate(sent)]
            outcomes.append(
                [(each.error, each.version, each.head, each.events) for each in replies]
            )
            for id, other in (("c0", {"type": "RegisterPlayer", "name": "B"}), ("c2", ERASE)):
                assert bare.client.send_player("a/é 1", other, id=id).error.code == "id_reused"
    assert outcomes[0] == outcomes[1]
    assert [each.version for each in replies] == [1, 1, 2, 2]
    assert (replies[-1].view["name"], len(replies[-1].view["seeks"])) == ("Änn B", 1)
    assert status_of(bare.store).set_aside["worker"] == bare.store.events.count() == 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ({"type": "RegisterPlayer", "name": "\u200b"}, "`name` must have 1 to 40"),
        (SEEK | {"game": "tile"}, "did you mean 'tiles'"),
        (SEEK | {"seats": 3}, "seats: tiles takes 2 or 4"),
        (SEEK | {"pool": "{"}, "pool"),
        (
            {"type": "SetDeck", "game": "tiles", "mode": "3x4", "cards": ["s1"]},
            "exactly 24 cards, not 1",
        ),
        (
            {"type": "SetDeck", "game": "tiles", "mode": "3x4", "cards": ["x"] * 24},
            "'x' is not yours",
        ),
        (
            {"type": "SetDeck", "game": "tiles", "mode": "3x4", "cards": ["s1"] * 24},
            "listed 24 times",
        ),
    ],
)
def test_a_bad_command_is_refused_with_its_cause(service, command, cause):
    register(service, "a")
    assert cause in service.client.send_player("a", command).error.message


def test_only_equal_terms_are_paired_and_a_player_is_told(service):
    service.run(Matchmaker)
    client = service.client
    updates = client.follow_player("a")
    assert next(updates).view["matches"] == []
    for player, terms in {"x": {"pool": "cup"}, "y": {"clock": {"move_seconds": 9}}}.items():
        client.send_player(player, SEEK | terms).unwrap()
    client.send_player("a", SEEK | {"options": {"mode": "3x4"}})
    match = paired(service, "a", "b")
    assert next(each for each in updates if each.view["matches"]).view["seeks"] == []
    assert {seat["player"] for seat in client.observe(match).seats} == {"a", "b"}
    assert join(service, match, "x").error.code == "seat_taken"
    assert "has fixed" in join(service, match, "a", level=10).error.message
    assert client.send_player("a", CANCEL).error.code == "stale"
    assert client.send_player("x", CANCEL).view["seeks"] == []
    four = paired(service, *"cdef", game="clans", seats=4)
    assert len(client.observe(four).seats) == 4


def test_one_who_is_stood_up_seeks_again_and_the_absent_one_does_not(service):
    with service.run(Matchmaker):
        match = paired(service, "a", "b")
    join(service, match, "a").unwrap()
    with service.run(Matchmaker, sit_seconds=0.1):
        until(lambda: view(service, "a")["seeks"] and not view(service, "b")["matches"])
    service.run(Matchmaker)
    assert (service.client.observe(match).status, view(service, "b")["seeks"]) == ("aborted", [])
    assert paired(service, "c", "a") != match


def test_a_match_from_pairing_has_the_usual_clock_and_closes_the_other_live_seeks(service):
    service.run(Matchmaker)
    slow = {"move_seconds": 86_400}
    for terms in ({"game": "duel"}, {"game": "duel", "clock": slow}):
        service.client.send_player("a", SEEK | terms).unwrap()
    match = paired(service, "a", "b")
    created = service.commits(match)[0]["command"]
    usual = service.client.query("ListGames")["games"]
    assert created["clock"] == next(each for each in usual if each["name"] == "tiles")["clocks"][0]
    assert created["abort_unplayed"]
    for player in "ab":
        join(service, match, player).unwrap()
    until(lambda: len(view(service, "a")["seeks"]) == 1)
    assert view(service, "a")["seeks"][0]["clock"]["move_seconds"] == slow["move_seconds"]


def test_a_seek_that_was_stored_with_no_clock_is_renewed_and_paired_with_the_usual_one(bare):
    with bare.run(Worker), pytest.MonkeyPatch.context() as patch:
        patch.setattr(pace, "clocked", lambda terms, game: terms)
        assert bare.client.send_player("a", SEEK).view["seeks"][0]["clock"] is None
    bare.run(Worker, Matchmaker)
    assert bare.client.send_player("a", SEEK | {"renew": True}).ok
    match = paired(bare, "b")
    assert bare.commits(match)[0]["command"]["clock"]["bank_seconds"]


def first_move(service, match):
    """Seats a and b, and makes one move. Gives the player who made it, and then the other."""
    seats = {join(service, match, player).unwrap().events[0]["seat"]: player for player in "ab"}
    seat = service.client.observe(match).waiting[0]
    service.client.send(match, service.client.observe(match, seat).legal[0], seat=seat).unwrap()
    return seats[seat], seats[1 - seat]


def test_a_player_is_paired_again_only_once_they_have_moved(service):
    service.run(Matchmaker)
    client = service.client
    for player in "ab":
        client.send_player(player, SEEK | {"pool": player}).unwrap()
    mover, idle = first_move(service, paired(service, "a", "b"))
    until(lambda: not any(view(service, each)["seeks"] for each in "ab"))
    for player in (idle, "c", mover):
        client.send_player(player, SEEK).unwrap()
    [second] = until(lambda: view(service, "c")["matches"])
    assert {each["player"] for each in client.observe(second).seats} == {"c", mover}


def test_one_who_sits_down_and_never_moves_must_wait_and_the_other_need_not(venue):
    def seek(*players, **terms):
        for player in players:
            venue.ask(f"player/{player}", **SEEK, **terms)

    def own(player):
        return venue.ask(f"player/{player}", "Observe")["view"]

    seek("a", "b", clock={"move_seconds": 1})
    [match] = venue.until(lambda: own("a")["matches"])
    seats = {venue.ask(match, "JoinMatch", player=each)["events"][0]["seat"]: each for each in "ab"}
    mover, idle = seats[0], seats[1]
    venue.ask(match, "KeepHand", 0)
    venue.until(lambda: not any(own(each)["matches"] for each in "ab"))
    assert venue.ask(match, "Observe")["result"]["reason"] == "unplayed"
    assert [each for each in "ab" if "wait_until" in own(each)] == [idle]
    seek(idle, "c", mover)
    assert venue.until(lambda: own(mover)["matches"]) == own("c")["matches"]


def test_what_changes_nothing_writes_nothing_and_a_resend_of_it_undoes_nothing(bare):
    def send(command, id=None):
        reply = bare.client.send_player("a", command, id=id).unwrap()
        return reply.version, reply.head, reply.events

    with bare.run(Worker):
        assert send(ERASE, "unknown") == (0, None, [])
        assert list(bare.store.events.live()) == []
        register(bare, "a", name="Ann")
        send(SEEK)
        cards = view(bare, "a")["tiles"]["decks"]["3x4"]
        deck = {"type": "SetDeck", "game": "tiles", "mode": "3x4", "cards": cards}
        idle = {"name": {"type": "RegisterPlayer", "name": "Ann"}, "deck": deck, "seek": SEEK}
        first = {id: send(command, id) for id, command in idle.items()}
        assert {(version, *events) for version, _, events in first.values()} == {(2,)}
        send(ERASE)
        assert send(ERASE, "erased")[0] == 3
        send(deck | {"cards": cards[::-1]})
        register(bare, "a", name="Bea")
        before = view(bare, "a")
    bare.run(Worker)
    assert {id: send(command, id) for id, command in idle.items()} == first
    assert (send(ERASE, "unknown")[0], send(ERASE, "erased")[0]) == (0, 3)
    assert bare.client.send_player("a", SEEK, id="deck").error.code == "id_reused"
    assert view(bare, "a") == before


def test_a_renewal_outlasts_a_restart_and_reaches_the_matchmaker(bare):
    with bare.run(Worker):
        [opened] = bare.client.send_player("a", SEEK).view["seeks"]
    with bare.run(Worker, seek_seconds=600):
        [renewed] = bare.client.send_player("a", SEEK | {"renew": True}).view["seeks"]
    bare.run(Worker)
    [listed] = bare.store.players.new_seeks(dict.fromkeys(bare.store.partitions, 0))
    assert opened["until"] < renewed["until"] == listed.until
    assert view(bare, "a")["seeks"] == [renewed]


def test_a_stored_name_that_shows_as_nothing_is_not_shown(bare):
    with bare.run(Worker):
        register(bare, "a")
    bare.redis.hset(bare.keys_of("player/a").names, "player/a", "\u3164")
    bare.run(Worker, Projector)
    assert view(bare, "a")["name"] is None
    assert bare.client.query("GetNames", players=["a"]) == {"names": {}}
    assert bare.client.send_player("a", ERASE).events == [{"type": "PlayerErased"}]


def test_a_seek_lapses(bare):
    bare.run(Worker, seek_seconds=0.2)
    bare.client.send_player("a", SEEK).unwrap()
    until(lambda: not view(bare, "a")["seeks"])
    assert bare.client.send_player("a", CANCEL).error.code == "stale"


@pytest.mark.parametrize(("end", "code"), [("ConfirmSeek", "stale"), ("ReleaseSeek", None)])
def test_a_cancel_waits_until_it_is_known_who_won_the_race(service, end, code):
    client, name = service.client, "player/a"
    client.send_player("a", SEEK)
    client.send_player("a", {"type": "ClaimSeek", "seek": 1, "match": "m"}).unwrap()
    service.post({"id": "c", "player": "a", "reply_to": "me", "command": CANCEL}, name)
    assert view(service, "a")["seeks"]
    assert service.bodies(service.keys.replies("me")) == []
    again = {"again": True} if end == "ReleaseSeek" else {}
    client.send_player("a", {"type": end, "match": "m", **again}).unwrap()
    [reply] = service.replies("me")
    assert (reply.get("error", {}).get("code"), reply["view"]["seeks"]) == (code, [])
    assert reply["view"]["matches"] == ["m"] * bool(code)


def won_match(service, name, seats, **fields):
    """Plays until a match has a sole winner, and gives its id and the winning seat."""
    for number in range(20):
        service.client.create(match := f"{name}{number}", "tiles", seats, **fields)
        if (ranks := service.finish(match, number).result.ranks) != [1, 1]:
            return match, ranks.index(1), number
    raise AssertionError("every match was drawn")


def test_t33_t35_a_winner_earns_a_card_plays_with_it_and_a_void_takes_it_back(service):
    service.run(Matchmaker)
    client = service.client
    register(service, "a", "b")
    start = view(service, "a")["tiles"]
    assert (start["level"], sorted(map(len, start["decks"].values()))) == (1, [20, 24, 40])
    match, seat, draws = won_match(service, "m", [{"player": "a"}, {"player": "b"}])
    winner, loser = "ab"[seat], "ab"[1 - seat]
    until(lambda: view(service, loser)["tiles"]["experience"] == 10 * draws + 10)
    until(lambda: view(service, winner)["tiles"]["experience"] == 10 * draws + 20)
    [card] = view(service, winner)["tiles"]["cards"][40:]
    played = (log := service.log(match)).match()
    played.read(log.commits)
    assert (log.verify().ok, reward_for(played, seat).cards) == (True, (card,))

    deck = [card["id"], *start["decks"]["3x4"][1:]]
    client.send_player(
        winner, {"type": "SetDeck", "game": "tiles", "mode": "3x4", "cards": deck}
    ).unwrap()
    client.create("next", "tiles", [{"player": winner}, {}], join=True)
    assert "has fixed" in join(service, "next", winner, level=9).error.message
    [joined] = join(service, "next", winner).events
    assert service.commits("next")[-1]["events"][joined["seat"]]["brings"]["deck"][0] == card

    client.send(match, {"type": "VoidMatch", "reason": "r"}).unwrap()
    until(lambda: view(service, winner)["tiles"]["cards"] == start["cards"])
    after = view(service, winner)["tiles"]
    assert (after["experience"], len({*after["decks"]["3x4"]} - {card["id"]})) == (10 * draws, 24)


def test_t34_t36_what_is_not_played_out_earns_nothing_and_bots_earn_only_so_much(service):
    service.run(Matchmaker, Bots)
    client, seats = service.client, [{"player": "a"}, {"player": "b"}]
    register(service, "a")
    service.quick_match("seeded", seats, seed="s")
    service.quick_match("lent", [{"player": "a", "level": 9}, {"player": "b"}])
    for match, command, seat in (("aborted", "AbortMatch", None), ("resigned", "Resign", 1)):
        client.create(match, "tiles", seats)
        client.send(match, {"type": command}, seat=seat).unwrap()
    for number in range(7):
        service.quick_match(f"bot{number}", [{"player": "a"}, {}])
    until(lambda: not service.store.players.due("settling", service.store.partitions, 1))
    events = client.send_player("a", {"type": "Observe", "since": 0}).events
    earning = [each["match"] for each in events if each["type"] == "RewardGranted"]
    assert (len(earning), {each[:3] for each in earning}) == (5, {"bot"})


def test_t36_guests_of_ones_own_earn_only_so_much_and_paired_guests_are_not_counted(service):
    service.run(Matchmaker)
    register(service, "a")
    for number in range(7):
        service.quick_match(
            f"own{number}", [{"player": "a"}, {"player": f"{GUEST_PREFIX}{number}"}]
        )
    match = paired(service, "a", stranger := f"{GUEST_PREFIX}stranger")
    for player in ("a", stranger):
        join(service, match, player).unwrap()
    service.finish(match)
    until(lambda: not view(service, "a")["matches"])
    until(lambda: not service.store.players.due("settling", service.store.partitions, 1))
    events = service.client.send_player("a", {"type": "Observe", "since": 0}).events
    earning = [each["match"] for each in events if each["type"] == "RewardGranted"]
    assert (len(earning), match in earning) == (6, True)


def test_an_erased_name_is_nowhere_and_the_matches_stay(server, service):
    service.run(Matchmaker)
    client, name = service.client, "Erasable-Name"
    register(service, "a", name=name)
    service.quick_match("m", [{"player": "a"}, {"player": "b"}])
    service.projected()
    assert client.query("GetNames", players=["a", "b"]) == {"names": {"a": name}}
    ratings = client.query("GetRatings")
    assert client.send_player("a", ERASE).view["name"] is None
    admin = server.nodes if service.cluster else [getattr(server, "primary", server)]
    for redis in (each.redis for each in admin):
        redis.config_set("rdbcompression", "no")
        for key in redis.scan_iter(f"{service.namespace}:*"):
            assert b":replies:" in key or name.encode() not in (redis.dump(key) or b"")
    assert (name.encode() in client.export("m"), client.query("GetRatings")) == (False, ratings)
    assert turnlog("audit", "--all", *service.flags).stdout.startswith("1 verified, 0 running")


def test_players_are_repartitioned_rebuilt_and_subscribed_to(bare, capsys):
    players = [f"p/{number} x" for number in range(6)]
    with bare.run(Worker):
        register(bare, *players)
        views = [bare.client.send_player(each, SEEK).view for each in players]
    assert run(["repartition", "7", *bare.flags]) == run(["rebuild", *bare.flags]) == 0
    with Service(bare.url, bare.folder, namespace=bare.namespace) as after:
        after.run(Worker, Projector)
        capsys.readouterr()
        assert run(["player", players[0], *bare.flags]) == 0
        assert json.loads(capsys.readouterr().out)["view"] == views[0]
        changes = after.client.query("ListChanges", of="players")["changes"]
        assert {each["player"]: each["version"] for each in changes} == dict.fromkeys(players, 2)
        assert after.client.query("ListChanges")["changes"] == []
        after.run(Matchmaker)
        until(lambda: all(view(after, each)["matches"] for each in players))


@pytest.mark.full
def test_twelve_are_paired_and_a_leaver_is_free_of_the_match_once_it_ends(service, monkeypatch):
    install(monkeypatch, Tug())
    players = [f"p{number}" for number in range(12)]
    with service.run(Matchmaker):
        match = paired(service, *players, game="tug", seats=12)
        for player in players:
            join(service, match, player).unwrap()
        service.client.hand_over(match, 0, player="newcomer")
        service.finish(match)
        until(lambda: not any(view(service, each)["matches"] for each in players))
    service.projected()
    rated = service.client.query("GetRatings", game="tug")["ratings"]
    assert {each["player"] for each in rated} == set(players)
