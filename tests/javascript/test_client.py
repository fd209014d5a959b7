"""The JavaScript client, as `npm pack` gives it to a Node project."""

import os
import re
import shutil
import signal
import tomllib
from pathlib import Path

import pytest

from tests.services.gateway.test_gateway import KEY
from tests.support.games import ROOT
from tests.support.servers import Process, free_port, turnlog
from tests.support.waiting import until
from tests.test_examples import output
from turnlog.gateway.site import WEB
from turnlog.roles.bots import Bots

pytestmark = pytest.mark.full

NODE = ("node", "--experimental-websocket")
GUIDE = (ROOT / "docs/javascript.md").read_text()
TYPED = """
import { Gateway } from "turnlog-client";
declare const gateway: Gateway, match: string, token: string;
%s
// @ts-expect-error That is another game's.
table.move({ type: "EndTurn" });
// @ts-expect-error That is the back end's.
table.move({ type: "AbortMatch" });
// @ts-expect-error Tiles has no such thing in its view.
table.update?.state.view?.squads;
export const said = (frame: Sockets["duel"]["received"]): string | undefined =>
  frame.type === "error" ? frame.error.code : undefined;
// @ts-expect-error A frame's command is the game's too.
export const sent: Sockets["tiles"]["sent"] = { type: "move", command: { type: "EndTurn" } };
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    packed = output("npm", "pack", WEB / "client", cwd=folder).strip()
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert packed == f"turnlog-client-{version}.tgz"
    output("npm", "install", "--offline", "--no-audit", f"./{packed}", cwd=folder)
    return folder


def test_it_comes_through_lost_connections_and_refusals(project, gateway):
    usual, strict = gateway(signing_key=KEY), gateway(signing_key=KEY, requests_per_second=2)
    sites = {"GATEWAY": str(usual.base_url), "STRICT_GATEWAY": str(strict.base_url)}
    script = shutil.copy(Path(__file__).with_name("client.test.mjs"), project)
    output(*NODE, script, env=os.environ | sites)


def test_the_guides_program_plays_a_match_through_a_crash_of_the_gateway(project, service):
    address = f"127.0.0.1:{free_port()}"
    program = re.search(r"```js\n(.*?)```", GUIDE, re.DOTALL)[1]
    (project / "play.js").write_text(program.replace("127.0.0.1:8390", address))
    gateway = service.spawn("gateway", "--http", address)
    until(lambda: "started" in gateway.said())
    with Process(project / "log", project / "play.js", command=NODE) as player:
        assert player.popen.stdout.readline(), player.said()
        gateway.stop(signal.SIGKILL)
        service.run(Bots)
        gateway.start()
        assert player.popen.stdout.read()
        assert player.popen.wait() == 0, player.said()
    [ended] = until(lambda: service.bodies(service.keys.results))
    assert ended["status"] == "finished"


def test_it_is_typed_by_game(project):
    (project / "turnlog.d.ts").write_text(turnlog("schema", "--typescript").stdout)
    (project / "use.ts").write_text(TYPED % re.search(r"```ts\n(.*?)```", GUIDE, re.DOTALL)[1])
    flags = ["--noEmit", "--strict", "--module", "nodenext"]
    output(ROOT / "node_modules/.bin/tsc", *flags, "use.ts", cwd=project)
