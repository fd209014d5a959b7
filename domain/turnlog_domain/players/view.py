"""What a player sees of themself."""

from typing import Any

from msgspec import structs

from turnlog_domain.aggregates import Library
from turnlog_domain.players import access, collecting, names, seeking
from turnlog_domain.players.aggregate import Player
from turnlog_domain.players.notes import Notes


def view(player: Player, notes: Notes, now: int, library: Library) -> dict[str, Any]:
    """Each collection is under its game's name."""
    shown: dict[str, Any] = {}
    for game in library.games().values():
        if game.progression and (cards := player.collections.get(game.name)):
            content = library.shipped_pack(game)
            level = collecting.level(player, game, content)
            granted = (each for each in reversed(player.rewards.values()) if each)
            last = next((each for each in granted if each.game == game.name), None)
            shown[game.name] = {
                "level": level,
                "experience": cards.experience,
                "next_level_at": next(
                    iter(game.progression.thresholds(content)[level - 1 :]), None
                ),
                "cards": list(cards.owned.values()),
                "decks": cards.decks,
                "last_reward": last and {"match": last.match, **structs.asdict(last.reward)},
            }
            if limit := collecting.daily_limit(player, game, content, now):
                shown[game.name]["daily_limit"] = limit
    seeks = [
        structs.asdict(each.terms) | {"since": each.since, "until": each.until}
        for each in seeking.live(notes.applied_to(player), now).values()
    ]
    if notes.wait_until > now:
        shown["wait_until"] = notes.wait_until
    if notes.lists:
        shown["lists"] = notes.lists
    if ban := access.ban_in_force(player, now):
        shown["ban"] = structs.asdict(ban)
    return shown | {
        "name": names.shown(notes.name),
        "matches": list(player.matches),
        "seeks": seeks,
    }
