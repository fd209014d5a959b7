"""Each legal command in plain words, with the damage that an attack would deal."""

from turnlog.fronts.duel import words
from turnlog_domain.games.duel import commands
from turnlog_domain.games.duel.content.faces import MoveFace
from turnlog_domain.games.duel.rules.damage import affinity_to, damage
from turnlog_domain.games.duel.view import FighterView, View
from turnlog_domain.kernel import Command


def label(command: Command, view: View) -> str:
    match command:
        case commands.PlaceEnergy(card):
            return f"Place {card} as energy ({_worth(view, card)})"
        case commands.TapEnergy(card):
            return f"Tap {card} ({_worth(view, card)})"
        case commands.TapAllEnergy():
            points = sum(view.cards[card].value for card in view.sides[view.to_move].energy)
            return f"Tap all your energy ({points} in all)"
        case commands.Summon(card):
            return f"Summon {card} {_cost(view, card)}"
        case commands.CastSpell(card, target):
            return f"Cast {card}{_on(view, target)} {_cost(view, card)}"
        case commands.SetSecret(card):
            return f"Set {card} face down {_cost(view, card)}"
        case commands.Equip(card, target):
            return f"Put {card}{_on(view, target)} {_cost(view, card)}"
        case commands.LayTerrain(card):
            return f"Lay the terrain {card} {_cost(view, card)}"
        case commands.Attack(actor, target):
            attacker = _fighter(view, actor)
            return f"{words.fighter(attacker)}: attack {_blow(view, attacker, target, None)}"
        case commands.UseMove(actor, move, target):
            return _move(view, _fighter(view, actor), move, target)
        case commands.SpringSecret(card):
            return f"Spring {card}"
        case commands.Pass():
            return f"Spring nothing, and allow {words.action(view.pending[-1])}"
        case commands.EndTurn():
            return "End your turn"
    raise ValueError(f"{type(command).__name__} is not a command of duel")


def preview(command: Command, view: View) -> dict[str, str]:
    """The damage of a blow on a fighter, unless a secret answers it."""
    if not isinstance(command, commands.Attack | commands.UseMove) or command.target is None:
        return {}
    attacker, defender = _fighter(view, command.fighter), _fighter(view, command.target)
    move = _named(view, attacker, command.move) if isinstance(command, commands.UseMove) else None
    if move and move.style == "status":
        return {}
    amount = _damage(view, attacker, defender, move)
    fate = ", falls" if amount >= defender.hp else ""
    return {f"fighter:{defender.id}": f"−{amount} HP{fate}" if amount else "no damage"}


def _move(view: View, user: FighterView, name: str, target: int | None) -> str:
    move = _named(view, user, name)
    aim = _on(view, target) if move.style == "status" else f" on {_blow(view, user, target, move)}"
    return f"{words.fighter(user)}: use {name}{aim} ({move.cost} EG)"


def _named(view: View, user: FighterView, name: str) -> MoveFace:
    return next(each for each in view.cards[user.card].moves if each.name == name)


def _blow(view: View, attacker: FighterView, target: int | None, move: MoveFace | None) -> str:
    if target is None:
        return "the shields" if view.sides[1 - view.to_move].shields else "your opponent directly"
    defender = _fighter(view, target)
    amount = _damage(view, attacker, defender, move)
    share = f"{amount}, more than" if amount > defender.hp else f"{amount} of"
    return f"{words.fighter(defender)} for {share} its {defender.hp} HP"


def _damage(view: View, attacker: FighterView, defender: FighterView, move: MoveFace | None) -> int:
    if move is None:
        return damage(attacker.stats, defender.stats)
    face = view.cards[defender.card]
    affinity = affinity_to(move.element, face.weak, face.resists)
    return damage(attacker.stats, defender.stats, move.style, move.power, affinity)


def _fighter(view: View, number: int) -> FighterView:
    return next(each for side in view.sides for each in side.field if each.id == number)


def _on(view: View, target: int | None) -> str:
    return "" if target is None else f" on {words.fighter(_fighter(view, target))}"


def _worth(view: View, card: str) -> str:
    face = view.cards[card]
    return f"{face.value} {words.types(face)}"


def _cost(view: View, card: str) -> str:
    return f"(costs {view.cards[card].cost})"
