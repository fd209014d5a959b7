"""`turnlog new`."""

import re
import shlex
from importlib.util import find_spec
from pathlib import Path

from turnlog import catalog
from turnlog.cli.output import say
from turnlog.errors import TurnlogError

TEMPLATE = Path(__file__).with_name("template")
"""Its files end in `.in`, and `package` stands for the game's package in their paths."""


def new(name: Path, /) -> None:
    """Write a small working game, with a rulebook, a browser table and tests, to start from.

    Parameters
    ----------
    name
        The folder to make. Its last part is the game's name.
    """
    folder, game = name, name.name
    if len(game) > 40 or not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", game):
        raise TurnlogError(
            f"{game[:80]!r} cannot name a game: use up to 40 lower-case letters and digits, "
            "starting with a letter, with - or _ between words"
        )
    parts = re.split("[-_]", game)
    package = "_".join(["turnlog", *parts])
    words = {
        "name": game,
        "package": package,
        "title": " ".join(parts).capitalize(),
        "Class": "".join(map(str.capitalize, parts)),
    }
    try:
        if folder.exists():
            raise TurnlogError(f"{folder} exists already: choose another name, or move it away")
        if game in catalog.games() or find_spec(package):
            raise TurnlogError(f"the name {game} is taken by an installed game or package")
        folder.mkdir(parents=True)
        for source in TEMPLATE.rglob("*.in"):
            path = source.relative_to(TEMPLATE).with_suffix("")
            target = folder / str(path).replace("package", package)
            text = re.sub(r"{{(\w+)}}", lambda word: words[word[1]], source.read_text("utf-8"))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text, "utf-8")
    except OSError as error:
        raise TurnlogError(f"{folder}: {error.strerror}") from None
    say(f"Wrote {game}. Its rules are in {folder / package / '__init__.py'}. To try it:")
    for step in (f"cd {shlex.quote(str(folder))}", "pip install -e '.[test]'", "pytest"):
        say(f"  {step}")
    say(f"  turnlog play {game}")
