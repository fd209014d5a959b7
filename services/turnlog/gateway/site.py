"""The routes that serve the web app, each game's browser table, and each game's rulebook."""

from pathlib import Path
from typing import Annotated

import msgspec
from litestar import Router, get
from litestar.params import PathParameter
from litestar.static_files import create_static_files_router

from turnlog.fronts import front_for
from turnlog.gateway.denial import DeniedError
from turnlog.runtime import catalog
from turnlog_domain.kernel import unknown

WEB = Path(__file__).parent / "web"


class GameDetails(msgspec.Struct):
    rules: str | None
    """The rulebook in Markdown, or null if the game ships none."""


@get("/api/games/{name:str}", summary="Read a game's rulebook", sync_to_thread=True)
def game_details(name: Annotated[str, PathParameter()]) -> GameDetails:
    games = catalog.games()
    if name not in games:
        raise DeniedError("unknown_game", unknown("game", name, games))
    return GameDetails(catalog.rulebook(games[name]))


def site() -> Router:
    """Serves the app at `/`, and the `table` folder beside each front's class at `/tables/GAME`."""
    folders = {game: catalog.folder_of(front_for(game)) / "table" for game in catalog.games()}
    tables = [
        create_static_files_router(f"/tables/{game}", [folder], name=f"table of {game}")
        for game, folder in folders.items()
        if folder.is_dir()
    ]
    app = create_static_files_router("/", [WEB], html_mode=True)
    return Router("/", route_handlers=[game_details, *tables, app])
