"""The promises, checked once a simulated run is over."""

from collections import Counter, defaultdict
from types import SimpleNamespace

import msgspec

from tests.simulation.organisers import check_tournaments
from tests.simulation.players import AMPLE_CLOCKS, SHORT_CLOCK
from tests.simulation.readers import check_answers, plain
from tests.simulation.seekers import check_pairing_and_rewards
from tests.support.projections import read_models
from turnlog.operations.rebuild import rebuild
from turnlog_domain.kernel.match.aggregate import seen


def check(world, players, readers):
    store, admin = world.open_store(), world.primary.redis
    logs = {match: store.events.log(match) for match in sorted(store.events.matches())}
    commits = {match: list(map(msgspec.json.decode, log.commits)) for match, log in logs.items()}
    own = check_pairing_and_rewards(store, logs, players.shaken)
    own |= check_tournaments(store, logs, players)
    outcomes_are_in_the_logs(players, commits | plain(own), store.events.voids(list(logs)))
    check_answers(readers, logs)
    keys = store.seal_keys.public()
    viewers_saw_only_their_own(players, logs)
    for match, log in logs.items():
        assert (verdict := log.verify((), keys)).proof == "seal", f"{match}: {verdict.message}"
        timed_out = any(each["command"]["type"] == "TimeOut" for each in commits[match])
        assert not (timed_out and players.clocks.get(match) in AMPLE_CLOCKS), (
            f"{match} was forfeited"
        )
        expired = commits[match][-1]["command"]["type"] == "ExpireMatch"
        assert not expired or players.clocks.get(match) is SHORT_CLOCK, f"{match} expired"
    results = (
        msgspec.json.decode(fields[b"body"]) for _, fields in admin.xrange(world.keys.results)
    )
    ended = Counter((match, log[-1]["head"]) for match, log in commits.items())
    published = Counter((each["match"], each["head"]) for each in results)
    assert published == ended, f"results differ: {published - ended} for {ended - published}"
    listed = [msgspec.json.decode(each.body) for each in store.archive.results.page(0, 10**6)]
    assert Counter((each["match"], each["head"]) for each in listed) == ended, "results are missing"
    tables = SimpleNamespace(store=store)
    live = read_models(tables)
    rebuild(store)
    differing = [name for name, rebuilt in read_models(tables).items() if rebuilt != live[name]]
    assert not differing, f"these differ from a rebuild: {differing}"
    world.note(sorted(ended))
    world.note(live["ratings"])
    store.close()


def outcomes_are_in_the_logs(players, commits, voids):
    logged = defaultdict(list)
    for match, log in commits.items():
        for commit in log:
            logged[match, commit["id"]].append(commit["head"])
    for match, void in voids.items():
        logged[match, void.id].append(commits[match][-1]["head"])
    assert max(map(len, logged.values())) == 1, "a command was applied twice"
    for reply in players.replies:
        if players.requests[reply.id]["command"]["type"] != "Observe":
            found = logged.get((reply.stream, reply.id), [])
            wrote = reply.ok and not players.requests[reply.id]["command"].get("renew")
            assert found == [reply.head] * wrote, f"{reply.id} was not as its reply said"


def viewers_saw_only_their_own(players, logs):
    """Each message is what its viewer may see of a commit that is in the log."""
    told = defaultdict(lambda: defaultdict(list))
    for message in players.replies + players.updates:
        if message.match:
            told[message.match][message.version].append(message)
    for name, by_version in told.items():
        match, views = logs[name].match(), defaultdict(set)
        for commit in map(match.codec.commit, logs[name].commits):
            match.apply([commit])
            for message in by_version.pop(commit.version, ()):
                assert message.head == commit.head, f"{name} showed a commit that was lost"
                shown = bytes(message.events).replace(b',"version":%d}' % commit.version, b"}")
                allowed = plain(seen(commit.events, message.seat))
                assert msgspec.json.decode(shown) in ([], allowed), f"{name} leaked an event"
                views[message.seat] |= {message.view} - {None}
            # The reply to a repeated command has its first version, and a later view.
            for viewer in [viewer for viewer, unmatched in views.items() if unmatched]:
                views[viewer].discard(hash(msgspec.json.encode(match.view(viewer))))
        assert not by_version, f"{name} showed a commit that was lost"
        assert not any(views.values()), f"{name} leaked a view"
