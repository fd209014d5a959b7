"""The React example, served from a second port."""

import contextlib
import functools
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.browser import serve
from tests.support.games import ROOT
from turnlog.gateway.site import WEB

pytestmark = pytest.mark.full

EXAMPLE = ROOT / "examples/react"
CLICK = """() => {
    if (document.querySelector("h1")?.textContent.startsWith("You came in place")) return "ended";
    const button = document.querySelector("button");
    button?.click();
    return button && "clicked";
}"""
READ = """([url, options]) => fetch(url, options).then((answer) => answer.status, () => "hidden")"""


@contextlib.contextmanager
def serving(folder):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("react")
    shutil.copy(EXAMPLE / "index.html", folder)
    flags = ["--bundle", "--format=esm", "--jsx=automatic", f"--outdir={folder / 'dist'}"]
    flags += [f"--alias:turnlog-client={WEB / 'client/turnlog.js'}"]
    subprocess.run([ROOT / "node_modules/.bin/esbuild", EXAMPLE / "page.tsx", *flags], check=True)
    return folder


@pytest.fixture(scope="module")
def studio(built):
    with serving(built) as origin:
        yield origin


@pytest.fixture(scope="module")
def site(studio, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("site"), TURNLOG_ALLOWED_ORIGINS=studio) as process:
        yield process.announcement()


def test_the_react_page_plays_a_whole_match(site, studio, visitor):
    page = visitor.page
    page.goto(f"{studio}/?gateway={site['http']}")
    moves = 0
    # One step in the page, since the bot's move may take the buttons away at any moment.
    while page.wait_for_function(CLICK).json_value() == "clicked":
        moves += 1
        visitor.until_replied(moves)
    assert visitor.state["status"] == "finished"
    assert " to ".join(map(str, visitor.state["view"]["scores"])) in page.inner_text("main")


def test_a_listed_page_imports_the_client_but_cannot_get_at_a_guest(site, studio, visitor):
    visitor.become_guest("Ann")
    visitor.page.goto(f"{studio}/dist/")
    guests = f"{site['http']}/api/browser/guests"
    assert visitor.page.evaluate(READ, [guests, {"credentials": "include"}]) == "hidden"
    own = visitor.page.evaluate(
        """async (site) => {
            const { Gateway } = await import(`${site}/client/turnlog.js`);
            const gateway = new Gateway(site);
            const { token } = await gateway.call("guests", { name: "Bob" });
            return (await gateway.call("me", null, token)).view.name;
        }""",
        site["http"],
    )
    assert own == "Bob"


def test_a_page_that_is_not_listed_reads_nothing(site, built, visitor):
    with serving(built) as stranger:
        visitor.page.goto(f"{stranger}/dist/")
        assert visitor.page.evaluate(READ, [f"{site['http']}/api/games", {}]) == "hidden"
