"""The `turnlog` command. Exit status: 0 fine, 1 a check failed, 2 bad usage or unreadable input."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module, metadata

from cyclopts import App, CycloptsError, Parameter, config

from turnlog.errors import TurnlogError
from turnlog.text import printable
from turnlog_domain.kernel import FaultsError

# Only the one that is run is imported, so that `turnlog audit` does not wait for a web framework.
COMMANDS = {
    "demo": "playing.demo",
    "serve": "running.serve",
    "worker": "running.roles",
    "effects": "running.roles",
    "projector": "running.roles",
    "bots": "running.roles",
    "matchmaker": "running.roles",
    "archive": "running.roles",
    "gateway": "running.gateway",
    "play": "playing.play",
    "export": "operating.export",
    "audit": "playing.audit",
    "replay": "playing.replay",
    "rebuild": "operating.operate",
    "status": "operating.operate",
    "url": "operating.operate",
    "retry": "operating.operate",
    "repartition": "operating.repartition",
    **dict.fromkeys(("upgrade", "recover", "erase"), "operating.history"),
    **dict.fromkeys(("backup", "restore"), "operating.backup"),
    "webhooks": "operating.webhooks",
    "token": "operating.token",
    "show": "operating.show",
    **dict.fromkeys(
        ("pause", "resume", "add-time", "hand-over", "adjudicate"), "operating.support"
    ),
    **dict.fromkeys(("abort", "void", "send", "player", "query"), "operating.support"),
    **dict.fromkeys(("ban", "unban", "revoke-tokens"), "operating.support"),
    "tournament": "operating.tournament",
    "new": "authoring.new",
    "scenario": "authoring.scenario",
    "simulate": "authoring.simulate",
    "pack": "authoring.packs",
    "schema": "authoring.schema",
}


def application(first_word: str | None) -> App:
    app = App(
        name="turnlog",
        help="Host, play and audit turn-based games with hidden information.",
        version=lambda: metadata.version("turnlog"),
        config=config.Env("TURNLOG_", command=False),
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        app.command(getattr(import_module(f"turnlog.cli.{COMMANDS[name]}"), name.replace("-", "_")))
    if first_word not in COMMANDS:
        from turnlog import catalog
        from turnlog.fronts import front_for

        for game in catalog.games():
            for subcommand in front_for(game).subcommands:
                app.command(subcommand)
    return app


def run(arguments: Sequence[str]) -> int:
    try:
        return int(application(next(iter(arguments), None))(arguments, exit_on_error=False) or 0)
    except CycloptsError:
        return 2
    except (TurnlogError, FaultsError) as error:
        complain(error)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def complain(error: Exception | str) -> None:
    for line in str(error).split("\n"):
        print(f"turnlog: {printable(line)}", file=sys.stderr)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))
