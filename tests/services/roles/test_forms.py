import io
import json

import jsonschema
from rich.console import Console

from tests.support.games import install
from tests.support.party import Swap
from tests.support.waiting import until
from turnlog.cli.playing.terminal_session import TerminalSession
from turnlog.protocol import schema
from turnlog.roles.bots import Bots


def test_a_person_at_the_terminal_and_a_bot_fill_in_forms(service, monkeypatch):
    install(monkeypatch, game := Swap())
    service.client.create("m", "swap", [{}, {"bot": "random"}], seed="forms")
    reply = service.client.observe("m", 0)
    assert (len(reply.legal), len(reply.forms), reply.forced) == (2, 2, False)
    document = schema.game_schema(game)
    forms = document["$defs"]["Reply"]["properties"]["forms"] | {"$defs": document["$defs"]}
    jsonschema.validate(json.loads(json.dumps(reply.forms)), forms)

    typed = iter(["2", "[red]hot[/red]", "many", "4", "1", "1 2 13", "1", "0", "11, 1 6"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    with service.run(Bots):
        until(lambda: service.client.observe("m").waiting == [0])
        screen = Console(file=io.StringIO(), width=100)
        assert TerminalSession(service.client, "m", screen).run()
    shown = screen.file.getvalue()
    for words in ("Give: to 1, cards …", "word [red]hot[/red], count 4", "(rule G2)", "(2, 7, Q)"):
        assert words in shown
