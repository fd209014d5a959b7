"""A card's English text, made from its data so that the two cannot disagree."""

from collections.abc import Iterable
from typing import assert_never

from turnlog_domain.games.duel.content import vocabulary as words
from turnlog_domain.games.duel.content.cards import Card, Equipment, Move, Secret, Spell, Terrain
from turnlog_domain.games.duel.content.vocabulary import Occasion, Stat, Target, Trigger
from turnlog_domain.kernel.contract.prose import counted

STAT_NAMES: dict[Stat, str] = {
    "hp": "HP",
    "eg": "EG",
    "attack": "Attack",
    "defence": "Defence",
    "arcane": "Arcane",
    "wisdom": "Wisdom",
    "breach": "Breach",
}

_TARGETS: dict[Target, str] = {
    "self": "{bearer}",
    "ally": "a fighter of yours",
    "enemy": "an enemy fighter",
    "rival": "that fighter",
    "defender": "the fighter under attack",
    "allies": "each {fighter} of yours",
    "other_allies": "each other {fighter} of yours",
    "enemies": "each enemy {fighter}",
    "everyone": "every {fighter}",
}

_TRIGGERS: dict[Trigger, str] = {
    "arrives": "When this card arrives",
    "turn_start": "At the start of your turn",
    "turn_end": "At the end of your turn",
    "strikes": "When {bearer}'s attack damages a fighter",
    "breaches": "When {bearer} destroys a shield",
    "hurt": "When {bearer} survives damage",
    "falls": "When {bearer} is destroyed",
}

_OCCASIONS: dict[Occasion, str] = {
    "summon": "When your opponent summons",
    "spell": "When your opponent casts a spell",
    "move": "When an enemy fighter uses a move",
    "attack": "When an enemy fighter attacks",
    "secret": "When your opponent springs a secret",
}

_ITSELF = "this fighter"


def card_text(card: Card) -> str:
    """All that a card does, but for its moves."""
    if isinstance(card, Spell):
        return _sentence(_clauses(card.effects))
    if isinstance(card, Secret):
        return _sentence(f"{_OCCASIONS[card.answers]}, {_clauses(card.effects)}")
    return " ".join(_sentence(_passive(card, passive)) for passive in card.passives)


def move_text(move: Move) -> str:
    if not move.attacks:
        return _sentence(_clauses(move.effects))
    blow = f"attack with power {move.power}"
    return _sentence(f"{blow}, then {_clauses(move.effects)}" if move.effects else blow)


def bonus(stat: Stat, amount: int) -> str:
    reminder = " (the shields that one attack destroys)" if stat == "breach" else ""
    return f"{amount:+} {STAT_NAMES[stat]}{reminder}"


def _passive(card: Card, passive: words.Passive) -> str:
    bearer = "the wearer" if isinstance(card, Equipment) else _ITSELF
    effect = passive.then
    if passive.when == "always":
        if isinstance(effect, words.Boost):
            return f"{_whom(effect, bearer)} has {bonus(effect.stat, effect.amount)}"
        return _clause(effect, bearer)
    when = _TRIGGERS[passive.when].format(bearer=bearer)
    if passive.when == "hurt" and "rival" in words.targets_of([effect]):
        when += " from a fighter"
    scope = "for both seats: " if isinstance(card, Terrain) else ""
    return f"{scope}{when}, {_clause(effect, bearer)}"


def _clauses(effects: Iterable[words.Effect]) -> str:
    """A seat picks once for all of the effects, so only the first mention is of a choice."""
    clauses, picked = [], False
    for effect in effects:
        if isinstance(effect, words.OnFighters) and effect.target in words.PICKED and picked:
            clauses.append(_on_fighters(effect, "the same fighter"))
        else:
            clauses.append(_clause(effect, _ITSELF))
            picked = picked or words.pick_of([effect]) is not None
    return ", then ".join(clauses)


def _clause(effect: words.Effect, bearer: str) -> str:
    if isinstance(effect, words.Cancel):
        return "cancel that action"
    if isinstance(effect, words.OnSeat):
        return _on_seat(effect)
    return _on_fighters(effect, _whom(effect, bearer))


def _whom(effect: words.OnFighters, bearer: str) -> str:
    fighter = f"{effect.only} fighter" if effect.only else "fighter"
    return _TARGETS[effect.target].format(bearer=bearer, fighter=fighter)


def _on_fighters(effect: words.FighterEffect, whom: str) -> str:
    match effect:
        case words.Damage():
            return f"deal {effect.amount} damage to {whom}"
        case words.Heal():
            return f"restore {effect.amount} HP to {whom}"
        case words.Recharge():
            return f"restore {effect.amount} EG to {whom}"
        case words.Drain():
            return f"take {effect.amount} EG from {whom}"
        case words.Boost():
            lasts = " for this turn" if effect.this_turn else ""
            return f"give {whom} {bonus(effect.stat, effect.amount)}{lasts}"
        case words.Destroy():
            return f"destroy {whom}"
        case words.Dismiss():
            return f"return {whom} to its owner's hand"
    assert_never(effect)


def _on_seat(effect: words.SeatEffect) -> str:
    who, s, their = ("", "", "your") if effect.target == "you" else ("your opponent ", "s", "their")
    cards = counted(effect.amount, "card")
    match effect:
        case words.Draw():
            return f"{who}draw{s} {cards}"
        case words.Discard():
            return f"{who}discard{s} {cards} at random"
        case words.Channel():
            return f"{who}put{s} {cards} from the top of {their} deck into {their} energy zone"
        case words.Fortify():
            shields = counted(effect.amount, "lost shield")
            return f"{who}replace{s} {shields} from the top of {their} deck"
    assert_never(effect)


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
