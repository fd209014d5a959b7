"""Games and bots from other packages, installed as their authors would, in a browser."""

import functools
import os
import re
import subprocess
import sys

import httpx
import pytest

from tests.support.browser import serve
from tests.support.games import ROOT
from turnlog.cli import run

pytestmark = pytest.mark.full

LIARS = ROOT / "examples/liars"
BOT = """
from turnlog_domain.bots import Bot

class Last(Bot):
    def choose(self, game, setup, seat, view, legal, dice):
        return legal[-1]
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Serves with the examples installed, and a game from `turnlog new` that brings a bot."""
    folder = tmp_path_factory.mktemp("outside")
    new = folder / "high-card"
    assert run(["new", str(new)]) == 0
    with (new / "pyproject.toml").open("a") as file:
        file.write('[project.entry-points."turnlog.bots"]\nlast = "turnlog_high_card.bot:Last"\n')
    (new / "turnlog_high_card/bot.py").write_text(BOT)
    packages = [new, *(ROOT / "examples" / name for name in ("liars", "partners", "impostor"))]
    install = ["pip", "install", "--no-deps", "--no-index", "--no-build-isolation"]
    install += ["--target", folder / "installed", *packages]
    subprocess.run([sys.executable, "-m", *install], check=True)
    path = os.pathsep.join([str(folder / "installed"), *sys.path])
    with serve(folder, PYTHONPATH=path) as serving:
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


def test_a_new_game_is_played_on_its_table_against_a_bot_that_the_lobby_offers(visitor):
    visitor.go()
    visitor.press(visitor.page.locator('[data-game="high-card"]').get_by_text("Set up"))
    visitor.page.get_by_label("Player 2").select_option(label="Bot (last)")
    visitor.press(visitor.button("Start"))
    assert visitor.play(3) == 3
    assert not visitor.asked()
    assert visitor.state["seats"][1]["bot"] == "last"
    assert visitor.state["result"]["reason"] == "last_trick"
    visitor.assert_sound()


def test_partners_is_played_to_its_end(visitor):
    visitor.start("partners", seats=({}, *[{"bot": "random"}] * 3))
    assert visitor.asked()
    for card in visitor.state["view"]["hand"][-2:]:
        visitor.page.get_by_label(card).check()
    visitor.press(visitor.button("Give"))
    visitor.button("Play ").first.wait_for()
    visitor.play(5)
    assert not visitor.asked()
    assert visitor.state["result"]["teams"] == [0, 1, 0, 1]


def test_impostor_is_played_to_its_end_and_what_is_said_stays_text(visitor):
    visitor.start("impostor", seats=({}, *[{"bot": "random"}] * 2))
    assert visitor.asked()
    button = functools.partial(visitor.page.get_by_role, "button", exact=True)
    visitor.page.get_by_label("Text").fill(line := "<img src=x> żółw")
    visitor.press(button(name="Say"))
    visitor.page.locator(".board").get_by_text(line).wait_for()
    visitor.press(button(name="I am done"))
    visitor.click("seat:1")
    guess = visitor.page.get_by_role("textbox", name="Word")
    ending = '.page[data-status="finished"]'
    guess.or_(visitor.page.locator(ending)).wait_for()
    if guess.count():
        guess.fill("circus")
        visitor.press(button(name="Guess"))
    visitor.page.locator(ending).wait_for()
    assert (visitor.refusals(), sum(visitor.state["result"]["teams"])) == ([], 1)
    unmasked = re.compile("(is|are) the impostor, and")
    visitor.page.get_by_role("listitem").get_by_text(unmasked).wait_for()
    assert visitor.page.locator(".board img").count() == 0
