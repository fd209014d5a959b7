"""Forged tournaments. The forger is the operator, who can chain and seal anything."""

import json
import secrets
from itertools import chain

import pytest
from msgspec import structs

from tests.support.stepping import stepped_store
from tests.support.tournaments import Cup
from tests.support.venue import Venue, audit
from turnlog.cli import run
from turnlog_domain.kernel.log.seal import SealKey
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.tournaments import commands, events, fixtures
from turnlog_domain.tournaments.aggregate import Tournament
from turnlog_domain.tournaments.hosted import HostedTournament
from turnlog_domain.tournaments.swiss import Field

KEY = SealKey(bytes(32))


@pytest.fixture(scope="module")
def lines(server):
    with stepped_store(server.url, f"turnlog:{secrets.token_hex(4)}", 1) as store:
        venue = Venue(store)
        venue.start("abcd", format="swiss", rounds=2)
        for round in (1, 2):
            for pairing in venue.view(round=round)["pairings"]:
                venue.play(pairing)
        venue.view(status="finished")
        return venue.export()


def parts(lines):
    starts = [n for n, line in enumerate(lines) if "format" in json.loads(line)]
    return [lines[n:m] for n, m in zip(starts, [*starts[1:], None], strict=True)]


def forged(lines, change):
    """Decide the commands again, each as `change` has it, and leave out what then fails."""
    (header, *own), *matches = parts(lines)
    cup, first = Cup("swiss", 0, sealer=KEY, rounds=2), Tournament.commit_in(own[0])
    cup.hosted, cup.lines = HostedTournament("t", None), own[:1]
    cup.hosted.fold([first])
    for commit in map(Tournament.commit_in, own[1:]):
        cup.moment.now = commit.at
        command = cup.hosted.command_in(commit.command.encode(), None)
        cup.attempt(change(command, cup.hosted.state))
    return audit([header, *cup.lines, *chain(*matches)], [KEY.public])


def test_the_true_file_passes(lines):
    assert forged(lines, lambda command, _: command).proof == "seal"
    assert audit(lines, receipts=[json.loads(lines[3])["head"]]).proof == "receipt"
    assert audit(lines, receipts=["0" * 64]).status == "failed"
    assert sum(b'"content"' in each for each in lines) == 1


def test_the_command_line_exports_and_audits(server, tmp_path, capsysbinary):
    with stepped_store(server.url, namespace := f"turnlog:{secrets.token_hex(4)}", 1) as store:
        venue = Venue(store)
        venue.play(*venue.start("ab", format="knockout"))
        venue.view(status="finished")
        place = ["--redis", server.url, "--namespace", namespace]
        place += ["--archive", store.archive.link.place.where]
        assert run(["export", "--tournament", "t", *place]) == 0
        [key] = store.seal_keys.public()
    records = list(map(json.loads, capsysbinary.readouterr().out.splitlines()))
    (file := tmp_path / "t.json").write_text(json.dumps(records, indent=1, sort_keys=True))
    assert [run(["audit", str(file), "--key", each]) for each in (key, KEY.public)] == [0, 1]


def test_a_swapped_match(lines):
    own, *matches = parts(lines)
    names = [json.loads(each[0])["match"] for each in matches[:2]]
    reports = {
        event.match: event.report
        for commit in map(Tournament.commit_in, own[1:])
        for event in commit.events
        if isinstance(event, events.ResultRecorded)
    }

    def swap(command, _):
        if getattr(command, "match", None) not in names:
            return command
        return structs.replace(command, report=reports[names[command.match == names[0]]])

    assert "its last head is not the one" in forged(lines, swap).message
    renamed = [each.replace(names[0].encode(), names[1].encode()) for each in matches[0]]
    assert "the chain breaks" in audit([*own, *renamed]).message
    assert "lacks 1 of the matches" in audit(chain(own, *matches[:-1])).message


def test_the_first_seat_moves_first_in_every_match(lines):
    for _, *commits in parts(lines)[1:]:
        happened = chain(*(json.loads(each)["events"] for each in commits))
        assert [each["first"] for each in happened if each["type"] == "BoardLaid"] == [0]


def test_a_match_that_gave_the_first_move_to_the_other_player(server, monkeypatch):
    creation = fixtures.creation
    with stepped_store(server.url, f"turnlog:{secrets.token_hex(4)}", 1) as store:
        with monkeypatch.context() as patch:
            patch.setattr(
                fixtures, "creation", lambda *of: structs.replace(creation(*of), first_mover=1)
            )
            venue = Venue(store)
            venue.play(*venue.start("ab", format="knockout"))
            venue.view(status="finished")
        assert "it is not the match that was paired" in audit(venue.export()).message


def test_a_changed_result(lines):
    def turn(command, state):
        if not (isinstance(command, commands.RecordResult) and state.round == 2):
            return command
        return structs.replace(command, report=structs.replace(command.report, halves=(0, 2)))

    assert "its result is not the one" in forged(lines, turn).message


def test_an_unfair_pairing(lines):
    def winners_against_losers(command, state):
        if not (isinstance(command, commands.PairRound) and state.round == 1):
            return command
        (a, b), (c, d) = (map(state.players.index, p.players) for p in state.rounds[0])
        assert not Field(state).fault(((a, d), (c, b)))
        return structs.replace(command, pairs=((a, d), (c, b)))

    assert "the pairing is unfair" in forged(lines, winners_against_losers).message


def test_a_dropped_round(lines):
    def no_second(command, state):
        is_second = isinstance(command, commands.PairRound) and state.round == 1
        return structs.replace(command, pairs=()) if is_second else command

    assert "a round was dropped" in forged(lines, no_second).message
    own = parts(lines)[0]
    assert audit(own[:-4]).status == "incomplete"
    assert "expected a refusal" in audit([*own[:-4], *own[-1:]]).message


def test_standings_that_do_not_follow(lines):
    (header, *own), state = parts(lines)[0], Tournament("t")
    *before, last = map(Tournament.commit_in, own)
    state.apply(before)
    *happened, declared = last.events
    happened.append(events.StandingsDeclared(declared.standings[::-1]))
    sent = Submission(last.id, None, None, at=last.at, actor=last.actor)
    line = state.chain(sent, last.command, happened, KEY)
    assert "standings[0]" in audit([header, *own[:-1], line]).message
