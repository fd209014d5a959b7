"""Checks that a card uses each trigger, target and effect only where it has a meaning."""

from collections.abc import Collection, Iterator, Sequence

from turnlog_domain.games.duel.content import cards
from turnlog_domain.games.duel.content import vocabulary as words
from turnlog_domain.kernel import Fault, repeated, unknown

Targets = tuple[words.Target, ...]

_WITHOUT_BEARER: Targets = ("allies", "enemies", "everyone")
_WITH_BEARER: Targets = ("self", *words.GROUPS)
_ANSWERING: dict[words.Occasion, Targets] = {"attack": ("rival", "defender"), "move": ("rival",)}


def card_faults(card: cards.Card, types: Collection[str]) -> Iterator[Fault]:
    for place, name in _types_named(card):
        if name not in types:
            yield Fault(place, unknown("type", name, types))
    for index, passive in enumerate(cards.passives_of(card)):
        yield from (fault.under(f"passives[{index}]") for fault in _passive_faults(card, passive))
    if isinstance(card, cards.FighterCard):
        yield from _fighter_faults(card)
    elif isinstance(card, cards.Spell):
        yield from _list_faults(card.effects, (*words.PICKED, *_WITHOUT_BEARER))
    elif isinstance(card, cards.Secret):
        allowed = (*_ANSWERING.get(card.answers, ()), *_WITHOUT_BEARER)
        yield from _list_faults(card.effects, allowed, may_cancel=True)


def _types_named(card: cards.Card) -> Iterator[tuple[str, str]]:
    yield from (("types", name) for name in card.types)
    if isinstance(card, cards.FighterCard):
        yield from (("weak", name) for name in card.weak)
        yield from (("resists", name) for name in card.resists)
        yield from ((f"moves[{n}].element", move.element) for n, move in enumerate(card.moves))
    for place, effect in _effects(card):
        if isinstance(effect, words.OnFighters) and effect.only:
            yield f"{place}.only", effect.only


def _effects(card: cards.Card) -> Iterator[tuple[str, words.Effect]]:
    for index, passive in enumerate(cards.passives_of(card)):
        yield f"passives[{index}].then", passive.then
    if isinstance(card, cards.Spell | cards.Secret):
        yield from ((f"effects[{n}]", effect) for n, effect in enumerate(card.effects))
    elif isinstance(card, cards.FighterCard):
        for index, move in enumerate(card.moves):
            yield from ((f"moves[{index}].effects[{n}]", e) for n, e in enumerate(move.effects))


def _fighter_faults(card: cards.FighterCard) -> Iterator[Fault]:
    yield from repeated("moves", (move.name for move in card.moves))
    for index, move in enumerate(card.moves):
        yield from (fault.under(f"moves[{index}]") for fault in _move_faults(move))
    if both := [name for name in card.weak if name in card.resists]:
        yield Fault("resists", f"it cannot both resist {both[0]} and be weak to it (D12)")
    if isinstance(card, cards.Hero) and not any(map(_helps_monsters, card.passives)):
        yield Fault("passives", "a hero needs a passive that helps `other_allies` (D19)")


def _helps_monsters(passive: words.Passive) -> bool:
    effect = passive.then
    helpful = isinstance(effect, words.Boost | words.Heal | words.Recharge) and effect.amount > 0
    return helpful and "other_allies" in words.targets_of([effect])


def _move_faults(move: cards.Move) -> Iterator[Fault]:
    if move.attacks:
        yield from _list_faults(move.effects, ("rival", *_WITH_BEARER))
        return
    yield from _list_faults(move.effects, (*words.PICKED, *_WITH_BEARER))
    if not move.effects:
        yield Fault("effects", "a status move needs an effect (D9)")
    if move.power or any(isinstance(effect, words.Damage) for effect in move.effects):
        yield Fault("", "a status move has no power and deals no damage (D9)")


def _passive_faults(card: cards.Card, passive: words.Passive) -> Iterator[Fault]:
    when, effect = passive.when, passive.then
    if when == "always" and (not isinstance(effect, words.Boost) or effect.this_turn):
        yield Fault("then", "`always` takes only a boost, and one without `this_turn`")
    allowed = _WITH_BEARER
    if isinstance(card, cards.Terrain):
        allowed = ("everyone",) if when == "always" else _WITHOUT_BEARER
        if when not in ("always", "turn_start", "turn_end"):
            yield Fault("when", "a terrain acts `always`, at `turn_start` or at `turn_end` (D19)")
    elif when == "falls":
        allowed = _WITHOUT_BEARER
    elif when in ("strikes", "hurt"):
        allowed = ("rival", *_WITH_BEARER)
    yield from (fault.under("then") for fault in _effect_faults(effect, allowed, may_cancel=False))


def _list_faults(
    effects: Sequence[words.Effect], allowed: Targets, *, may_cancel: bool = False
) -> Iterator[Fault]:
    for index, effect in enumerate(effects):
        faults = _effect_faults(effect, allowed, may_cancel=may_cancel)
        yield from (fault.under(f"effects[{index}]") for fault in faults)
        may_cancel = may_cancel and not isinstance(effect, words.Cancel)
    if set(words.PICKED) <= set(words.targets_of(effects)):
        yield Fault("effects", "a seat picks one fighter, so `ally` and `enemy` cannot be mixed")


def _effect_faults(effect: words.Effect, allowed: Targets, *, may_cancel: bool) -> Iterator[Fault]:
    if isinstance(effect, words.Cancel) and not may_cancel:
        yield Fault("effect", "only a secret can `cancel`, and only once")
    if isinstance(effect, words.Boost) and not effect.amount:
        yield Fault("amount", "a boost of 0 does nothing")
    if isinstance(effect, words.OnFighters):
        if effect.target not in allowed:
            choices = ", ".join(allowed)
            yield Fault("target", f"`{effect.target}` cannot stand here; choose from {choices}")
        if effect.only and effect.target not in words.GROUPS:
            yield Fault("only", f"narrows a group: {', '.join(words.GROUPS)}")
