"""Prints the `view.d.ts` against which TypeScript checks a game's browser table.

python -m turnlog.fronts.view_types GAME > table/view.d.ts

GAME is an installed game's name, or `module:Class` for a game that is not installed.
"""

import inspect
import pkgutil
import sys
from typing import Any, Literal, get_origin

from turnlog import catalog
from turnlog.protocol.typescript import declarations
from turnlog_domain.kernel import Game


def view_types(game: Game[Any]) -> str:
    """Declares `Table`, `View`, its structs, and the literals and tuples that its module names."""
    names = vars(inspect.getmodule(game.view_type))
    aliases = {name: each for name, each in names.items() if get_origin(each) in (Literal, tuple)}
    table = "export type Table<Memory = Json> = globalThis.Table<View, Memory>;"
    return f"{declarations(aliases | {'View': game.view_type})}\n{table}"


if __name__ == "__main__":
    [_, name] = sys.argv
    print(view_types(pkgutil.resolve_name(name)() if ":" in name else catalog.game_named(name)))
