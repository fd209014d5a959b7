"""The commands that need no server: scenario, pack, simulate and replay."""

import csv
import gzip
import json
import re
import sys

import pexpect
import pytest

from tests.support.games import ROOT, SHIPPED
from tests.support.servers import environment, turnlog
from turnlog import catalog
from turnlog.cli import COMMANDS, run
from turnlog.tools.simulation import wilson

CARD = {"id": "c", "level": 1, "sides": [1, 2, 3, 4]}
PLACE = {"seat": 0, "command": {"type": "PlaceCard", "card": "c", "cell": [0, 0]}}
SCENARIO = {"game": "tiles", "position": {"hands": [[CARD], [CARD]]}, "commands": [PLACE, PLACE]}
GOLDEN = ROOT / "tests/golden"


@pytest.fixture
def cli(tmp_path, capsys):
    def cli(*arguments, file=None):
        if file is not None:
            (tmp_path / "file").write_bytes(
                file if isinstance(file, bytes) else json.dumps(file).encode()
            )
        status = run(
            [str(tmp_path / "file") if each == "FILE" else str(each) for each in arguments]
        )
        return status, *capsys.readouterr()

    return cli


@pytest.mark.parametrize("name", catalog.scenarios())
def test_a_shipped_scenario_comes_out_as_it_expects(cli, name):
    status, said, _ = cli("scenario", name)
    assert (status, "as expected" in said) == (0, True)


def test_a_scenario_reports_each_reply_and_goes_on_after_a_refusal(cli):
    saved = json.dumps(SCENARIO, indent=1).replace("\n", "\r\n").encode("utf-16")
    status, said, _ = cli("scenario", "FILE", "--json", file=saved)
    report = json.loads(said)
    assert (status, list(report)) == (0, ["replies", "view", "result"])
    assert [reply["ok"] for reply in report["replies"]] == [True, False]


def test_an_unmet_expectation_is_status_1(cli):
    status, _, complaint = cli("scenario", "FILE", file=SCENARIO | {"expect": {"scores": [0, 1]}})
    assert (status, "scores[0]: expected 0, found 1" in complaint) == (1, True)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b'{"game": \n', "line 2, column 1"),
        (SCENARIO | {"game": "tile"}, "did you mean 'tiles'"),
        (SCENARIO | {"comands": []}, "did you mean 'commands'"),
        (SCENARIO | {"position": {"hands": [[CARD | {"level": 9}]]}}, "position.hands[0][0].level"),
        (
            SCENARIO | {"commands": [{"seat": 0, "command": {"type": "Plase"}}]},
            "commands[0].command.type",
        ),
        (SCENARIO | {"dice": [10**30]}, "dice[0]: the number is too large"),
    ],
)
def test_a_faulty_scenario_is_refused_with_the_file_the_place_and_the_cause(cli, file, cause):
    status, _, complaint = cli("scenario", "FILE", file=file)
    assert (status, "/file: " in complaint, cause in complaint) == (2, True, True), complaint


@pytest.mark.parametrize("game", SHIPPED)
def test_a_shipped_pack_is_sound_however_it_is_saved(cli, game):
    saved = cli("pack", "show", game)[1].replace("\n", "\r\n").encode("utf-8-sig")
    report = json.loads(cli("pack", "check", "FILE", "--json", file=saved)[1])
    assert (report["game"], report["hash"]) == (
        game,
        catalog.shipped_pack(catalog.game_named(game)).hash,
    )


def test_pack_check_reports_every_fault_with_its_place_and_the_nearest_name(cli):
    text = cli("pack", "show", "tiles")[1]
    text = (
        text.replace("gifted = 2", "giftd = 2")
        .replace("Spy =", "Spie =")
        .replace("[4, 14]", "[4, 1.5]")
    )
    status, said, _ = cli("pack", "check", "FILE", file=text.encode())
    assert status == 1
    assert [line.split(": ")[1] for line in said.splitlines()] == [
        "bands[0][1]",
        "player_levels[0]",
        "rounds.Spie",
    ]
    assert "did you mean 'gifted'" in said
    assert "did you mean 'Spy'" in said


@pytest.mark.full
def test_a_simulation_repeats_by_seed_and_swaps_seats():
    flags = ["simulate", "tiles", "--matches", 12, "--bot", "greedy", "--bot", "random", "--json"]
    one, again, other = (json.loads(turnlog(*flags, "--seed", seed).stdout) for seed in "aab")
    assert one == again != other
    rows = {(row["kind"], row["name"]): row for row in one["wins"]}
    assert rows["bot", "greedy"]["won"] > rows["bot", "random"]["won"]
    assert 0 < rows["seat", "0"]["won"] < 12 == sum(one["endings"].values())


def test_wilsons_interval():
    assert (wilson(50, 100), wilson(0, 10)) == ((0.4038, 0.5962), (0, 0.2775))


def test_two_packs_are_compared_and_names_stay_text_in_a_spreadsheet(tmp_path):
    text = turnlog("pack", "show", "shields").stdout
    (tmp_path / "a.toml").write_text(text)
    (tmp_path / "=b.toml").write_text(text.replace('"Levy"', '"=Levy()"'))
    flags = [
        "--matches",
        6,
        "--bot",
        "random",
        "--option",
        "rounds=2",
        "--pack",
        "a.toml",
        "--pack",
        "=b.toml",
    ]
    rows = list(
        csv.DictReader(
            turnlog("simulate", "shields", *flags, "--csv", cwd=tmp_path).stdout.splitlines()
        )
    )
    assert {row["pack"] for row in rows} == {"a.toml", "'=b.toml", "change"}
    assert "'=Levy()" in {row["name"] for row in rows}


def test_a_deck_file_is_refused_with_every_fault(cli):
    status, _, complaint = cli(
        "simulate", "shields", "--deck", "FILE", file=b"# mine\r\n3x oak sheld\r\n"
    )
    assert (status, "line 2" in complaint, "55" in complaint) == (2, True, True)


@pytest.mark.parametrize("game", SHIPPED)
def test_replay_shows_any_game_as_a_seat_or_open(cli, game):
    log = GOLDEN / f"{game}-rules-1.jsonl.gz"
    frames = json.loads(cli("replay", log, "--json")[1])["frames"]
    assert len(frames) == gzip.decompress(log.read_bytes()).count(b"\n") - 1
    own = json.loads(cli("replay", log, "--seat", 1, "--json")[1])["frames"]
    assert [frame["views"] for frame in own] == [frame["views"][1:] for frame in frames]
    for flags, span in ((["--at", 7], slice(6, 9)), ([], slice(-3, None))):
        some = json.loads(cli("replay", log, "--json", "--count", 3, *flags)[1])
        assert (some["frames"], some["length"]) == (frames[span], len(frames))
    assert cli("replay", log, "--at", 9)[1].count("sees it:") == 2


def test_replay_steps_forwards_and_back_in_a_terminal():
    arguments = ["-m", "turnlog", "replay", str(GOLDEN / "tiles-rules-1.jsonl.gz")]
    terminal = pexpect.spawn(sys.executable, arguments, env=environment(NO_COLOR="1"), timeout=60)
    for typed, version in (("", 1), ("7", 2), ("b", 7), ("q", 6)):
        terminal.expect(f"Version {version} of")
        terminal.expect("q: quit > ")
        terminal.sendline(typed)
    terminal.expect("Audit: unproven")


def test_a_scenario_answers_resigning_and_an_absent_seat_as_the_queue_does(cli):
    commands = [PLACE | {"seat": 7}, {"seat": 1, "command": {"type": "Resign"}}, PLACE]
    report = json.loads(
        cli("scenario", "FILE", "--json", file=SCENARIO | {"commands": commands})[1]
    )
    codes = [reply.get("error", {}).get("code") for reply in report["replies"]]
    assert (codes, report["result"]["ranks"]) == (["malformed", None, "match_over"], [1, 2])


def test_the_help_describes_every_command(cli):
    status, said, _ = cli("--help")
    assert status == 0
    assert [name for name in (*COMMANDS, "odds") if not re.search(rf" {name} +[A-Z]", said)] == []


def test_scenario_alone_lists_those_that_ship(cli):
    status, said, _ = cli("scenario")
    assert (status, said.splitlines()[1:]) == (0, list(catalog.scenarios()))


def test_a_game_without_a_pack_says_so(cli, monkeypatch):
    monkeypatch.setattr(catalog, "shipped_text", lambda game: "")
    status, _, complaint = cli("pack", "show", "tiles")
    assert (status, "tiles has no pack" in complaint) == (2, True)


def test_a_scenario_and_a_pack_may_write_whole_numbers_with_a_point(cli):
    pointed = json.loads(json.dumps(SCENARIO), parse_int=float)
    assert cli("scenario", "FILE", file=pointed) == cli("scenario", "FILE", file=SCENARIO)
    text = cli("pack", "show", "tiles")[1]
    saved = [text.encode(), text.replace("[4, 14]", "[4.0, 1.4e1]").encode()]
    assert len({cli("pack", "check", "FILE", file=each) for each in saved}) == 1
