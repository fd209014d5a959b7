"""`turnlog new`. tests/browser/test_outside_game.py installs its game, and plays it."""

import subprocess
import sys

import pytest

from turnlog.cli import run


def test_the_game_that_it_writes_passes_its_own_tests_before_it_is_installed(tmp_path):
    assert run(["new", str(tmp_path / "games/high-card")]) == 0
    tests = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    done = subprocess.run(tests, cwd=tmp_path / "games/high-card", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *((name, "cannot name a game") for name in ("My Game", "7up", "a--b", "é", "a" * 300, "")),
        ("tiles", "is taken"),
        ("domain", "is taken"),
        ("mine", "exists already"),
        ("mine/notes/game", "Not a directory"),
    ],
)
def test_a_bad_name_is_refused_and_nothing_is_written(tmp_path, monkeypatch, capsys, name, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes").write_text("kept")
    assert run(["new", name]) == 2
    assert cause in capsys.readouterr().err
    assert [each.name for each in tmp_path.rglob("*")] == ["mine", "notes"]
