"""The shape of a player's view, for the schemas. Its fields depend on the installed games."""

from collections.abc import Iterable
from typing import Any

from msgspec import UNSET, Struct, UnsetType, defstruct

from turnlog_domain.kernel import Game, Reward
from turnlog_domain.players.events import Terms
from turnlog_domain.players.lists import SavedList


class OpenSeek(Terms, frozen=True):
    since: int
    until: int


class LastReward(Reward, frozen=True, kw_only=True):
    match: str


class Ban(Struct):
    reason: str
    until: int | None


class DailyLimit(Struct):
    matches: int
    until: int


class Collection(Struct):
    level: int
    experience: int
    next_level_at: int | None
    cards: list[dict[str, Any]]
    decks: dict[str, list[str]]
    last_reward: LastReward | None
    daily_limit: DailyLimit | UnsetType = UNSET


def view_type(games: Iterable[Game[Any]]) -> type[Struct]:
    fields: list[Any] = [("name", str | None), ("matches", list[str]), ("seeks", list[OpenSeek])]
    fields += [("wait_until", int | UnsetType, UNSET), ("ban", Ban | UnsetType, UNSET)]
    fields.append(("lists", list[SavedList] | UnsetType, UNSET))
    collected = {f"game_{n}": game.name for n, game in enumerate(games) if game.progression}
    fields += ((field, Collection | UnsetType, UNSET) for field in collected)
    return defstruct("View", fields, rename=collected, module=__name__)
