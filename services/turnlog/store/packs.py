"""The operator's packs, which new matches may name."""

from typing import Any

from turnlog.store.store import Store
from turnlog_domain.kernel import Content, Game, parse
from turnlog_domain.kernel.contract.data import Name


def add_pack(store: Store, game: Game[Any], content: Content, name: str) -> str:
    """A name can be given a new pack at any time: each match keeps the one that it began with."""
    kind: Any = Name
    store.redis.hset(store.keys.packs, f"{game.name}/{parse(name, kind, 'name')}", content.source)
    return name
