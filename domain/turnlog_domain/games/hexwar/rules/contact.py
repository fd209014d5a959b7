"""Who touches whom, who is engaged, and which pieces are near enough to strike (H8, H31)."""

from turnlog_domain.games.hexwar.board.areas import area_of, surroundings
from turnlog_domain.games.hexwar.board.hexes import Hex, gap
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.kernel import Data


class Post(Data, frozen=True):
    """Pieces that stand together: a stack in its hex, or a behemoth in all of its own (H1)."""

    hexes: tuple[Hex, ...]
    pieces: int


def posts(state: State, squad: Squad) -> list[Post]:
    """The squad's pieces by hex, the lead first. Only the last may be short of a full stack."""
    profile = state.profile(squad)
    if profile.size > 1:
        return [Post(squad.hexes, 1)] if squad.hexes else []
    return [
        Post((each,), min(profile.stack, squad.pieces - index * profile.stack))
        for index, each in enumerate(squad.hexes)
    ]


def posts_within(state: State, squad: Squad, target: Squad, reach: int) -> list[Post]:
    if not target.hexes:
        return []
    return [post for post in posts(state, squad) if gap(post.hexes, target.hexes) <= reach]


def touching(state: State, squad: Squad) -> list[Squad]:
    """The enemies beside the squad."""
    own = area_of(squad.hexes)
    return [e for e in state.squads if e.seat != squad.seat and surroundings(e.hexes) & own]


def foes(state: State, squad: Squad) -> list[Squad]:
    """The enemies that the squad is engaged with."""
    return [
        enemy
        for enemy in touching(state, squad)
        if enemy.id not in squad.avoiding and squad.id not in enemy.avoiding
    ]
