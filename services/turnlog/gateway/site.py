"""The routes that serve the web app and each game's browser table."""

from pathlib import Path

from litestar import Router
from litestar.static_files import create_static_files_router

from turnlog import catalog
from turnlog.fronts import front_for

WEB = Path(__file__).parent / "web"


def site() -> Router:
    """Serves the app at `/`, and the `table` folder beside each front's class at `/tables/GAME`."""
    folders = {game: catalog.folder_of(front_for(game)) / "table" for game in catalog.games()}
    tables = [
        create_static_files_router(f"/tables/{game}", [folder], name=f"table of {game}")
        for game, folder in folders.items()
        if folder.is_dir()
    ]
    app = create_static_files_router("/", [WEB], html_mode=True)
    return Router("/", route_handlers=[*tables, app])
