"""A tournament's installation, with the roles stepped by hand."""

import io
import json
import secrets
from random import Random

from tests.support.stepping import Stepped
from turnlog.protocol.envelopes import envelope_for
from turnlog.roles.matchmaker import Matchmaker
from turnlog.runtime.settings import Settings
from turnlog.tools.tournament_file import audit_export, export_lines

CUP = "tournament/t"


class Venue(Stepped):
    def __init__(self, store):
        super().__init__(store)
        self.roles.append(Matchmaker(store, self.clock, Random(2), Settings()))
        self.pass_time(200)

    def ask(self, stream, type, seat=None, **fields):
        name, command = secrets.token_hex(4), {"type": type, **fields}
        body = envelope_for(stream, id=name, seat=seat, command=command, reply_to=name)
        self.store.commands.submit([(stream, body)])
        [reply] = self.until(lambda: self.store.outbox.replies(name, b"0-0"))
        assert json.loads(reply.body)["ok"], reply.body
        return json.loads(reply.body)

    def until(self, found, steps=40):
        for _ in range(steps):
            if answer := found():
                return answer
            self.pass_time(200)
        raise AssertionError("it never happened")

    def view(self, **wanted):
        def look():
            view = self.ask(CUP, "Observe")["view"]
            return wanted.items() <= view.items() and view

        return self.until(look)

    def start(self, players, **terms):
        self.ask(CUP, "CreateTournament", game="tiles", **terms)
        for player in players:
            self.ask(CUP, "EnterTournament", player=player)
        self.ask(CUP, "StartTournament")
        return self.view(round=1)["pairings"]

    def play(self, pairing):
        """The first seat wins."""
        for player in pairing["players"]:
            self.ask(pairing["match"], "JoinMatch", player=player)
        self.ask(pairing["match"], "Resign", 1)

    def points(self):
        return {each["player"]: each["points"] for each in self.view()["standings"]}

    def export(self):
        return list(export_lines(self.store, "t"))


def audit(lines, keys=(), receipts=()):
    return audit_export(io.StringIO(b"\n".join(lines).decode()), receipts, keys)
