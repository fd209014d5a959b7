"""examples/studio.py, run as docs/studio.md says, and played in two browsers."""

import re
import subprocess
import sys

import pytest

from tests.support.backend import KEY
from tests.support.browser import serve
from tests.support.games import ROOT
from tests.support.receiver import SECRET
from tests.support.servers import environment
from tests.support.waiting import until
from turnlog.launch.embedded import free_port

pytestmark = pytest.mark.full

SECRETS = {"TURNLOG_BACKEND_KEY": KEY, "TURNLOG_WEBHOOK_SECRET": SECRET, "no_proxy": "*"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    port, page = str(free_port()), (ROOT / "docs/studio.md").read_text()
    flags = re.search(r"turnlog serve (.*?)&", page, re.DOTALL)[1].replace("8400", port)
    settings = {
        f"TURNLOG_{name.upper().replace('-', '_')}": value or "true"
        for name, value in re.findall(r"--([\w-]+)(?: (\w\S+))?", flags)
    }
    with serve(tmp_path_factory.mktemp("site"), **SECRETS, **settings) as process:
        yield process.announcement() | {"port": port}


def test_the_studio_seats_two_browsers_hears_of_their_match_and_bans_one(site, visit, request):
    arguments = ["--gateway", site["http"], "--port", site["port"]]
    command = [sys.executable, ROOT / "examples/studio.py"]
    options = {"stdout": subprocess.PIPE, "text": True, "env": environment(**SECRETS)}
    studio = subprocess.Popen([*command, *arguments], **options)
    for tidy in (studio.wait, studio.stdout.close, studio.kill):
        request.addfinalizer(tidy)
    seats = [studio.stdout.readline().split(" plays at ") for _ in range(2)]
    pages = [visit().page for _ in seats]
    for page, (_, link) in zip(pages, seats, strict=True):
        page.goto(link.strip())
    turns = [studio.stdout.readline().split("'s turn, until ")[0] for _ in seats]
    assert sorted(turns) == sorted(f"It is {player}" for player, _ in seats)
    pages[0].get_by_role("button", name="KeepHand").click()
    pages[1].get_by_role("button", name="Resign").click()
    assert studio.stdout.read().splitlines() == [
        "The match is over: resigned, ranks [1, 2].",
        f"{seats[0][0]} is banned.",
    ]
    assert studio.wait() == 0
    until(lambda: "banned" in pages[0].inner_text("[role=alert]"))
    assert pages[1].inner_text("body").strip() == "You came in place 2."
