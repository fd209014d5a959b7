"""A game from another package brings its own browser table, words and rulebook."""

import subprocess
import sys

import httpx
import pytest

from tests.support.browser import serve
from tests.support.games import ROOT

pytestmark = pytest.mark.full

LIARS = ROOT / "examples/liars"


@pytest.fixture
def site(tmp_path):
    """Serves with the example's wheel installed."""
    python, installed = [sys.executable, "-m"], tmp_path / "installed"
    subprocess.run([*python, "build", "--wheel", "--outdir", tmp_path, LIARS], check=True)
    [wheel] = tmp_path.glob("*.whl")
    install = ["pip", "install", "--no-deps", "--no-index", "--target", installed, wheel]
    subprocess.run([*python, *install], check=True)
    with serve(tmp_path, PYTHONPATH=str(installed)) as serving:
        yield serving.announcement()


def test_liars_is_played_to_its_end_on_its_own_table_and_has_its_rulebook(site, visitor):
    visitor.start("liars", seats=({}, {"bot": "random"}))
    while visitor.asked():
        view = visitor.state["view"]
        assert visitor.texts(".liars .cup.seat-0 b") == list(map(str, view["own_cup"]))
        assert visitor.texts(".liars .cup.seat-1 b") == ["?"] * view["dice"][1]
        visitor.click(*(["call"] if view["bid"] else ["count:1", "face:2"]))
    assert visitor.refusals() == []
    assert visitor.state["result"]["reason"] == "last_die"
    assert visitor.find(".cup").first.evaluate("cup => getComputedStyle(cup).display") == "flex"
    assert visitor.page.get_by_text("The bid is called").count() >= 3

    details = httpx.get(f"{site['http']}/api/games/liars", trust_env=False).json()
    assert details["rules"] == (LIARS / "turnlog_liars/rulebook.md").read_text(encoding="utf-8")
