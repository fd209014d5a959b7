"""The decks and armies that a player has saved. They are notes, so that they can be erased."""

from typing import Any

import msgspec

from turnlog_domain.kernel import Command, Data, Event, Refusal
from turnlog_domain.players.commands import DeleteList, SaveList
from turnlog_domain.players.events import ListDeleted, ListSaved

MOST_LISTS = 50
MOST_BYTES = 32 * 1024
"""The size of all of a player's lists as JSON. It is small because notes are written whole."""


class SavedList(Data, frozen=True):
    game: str
    name: str
    brings: dict[str, Any]
    options: dict[str, Any]
    version: int
    """The version of the player's log that saved it."""

    def is_from(self, command: Command) -> bool:
        return isinstance(command, SaveList) and self == _saved(command, self.version)


Lists = tuple[SavedList, ...]


def change(lists: Lists, command: SaveList | DeleteList, version: int) -> list[Event] | Refusal:
    """`version` is the one that the player's next commit will have."""
    old = next((each for each in lists if _is_meant(each, command)), None)
    is_saving = isinstance(command, SaveList)
    changes_nothing = old.is_from(command) if old else not is_saving
    if changes_nothing:
        return []
    if old and command.replaces not in (None, old.version):
        return Refusal("stale", "A list of that name has been saved from somewhere else.")
    if len(new := after(lists, command, version)) > MOST_LISTS:
        return Refusal("forbidden", f"The limit is {MOST_LISTS} saved lists: delete one first.")
    if len(msgspec.json.encode(new)) > MOST_BYTES:
        limit = f"{MOST_BYTES // 1024} KiB for all saved lists together"
        return Refusal("forbidden", f"The limit is {limit}: shorten this one, or delete another.")
    return [ListSaved(command.game) if is_saving else ListDeleted(command.game)]


def after(lists: Lists, command: SaveList | DeleteList, version: int) -> Lists:
    others = tuple(each for each in lists if not _is_meant(each, command))
    return (*others, _saved(command, version)) if isinstance(command, SaveList) else others


def _is_meant(saved: SavedList, command: SaveList | DeleteList) -> bool:
    return (saved.game, saved.name) == (command.game, command.name)


def _saved(command: SaveList, version: int) -> SavedList:
    return SavedList(command.game, command.name, command.brings, command.options or {}, version)
