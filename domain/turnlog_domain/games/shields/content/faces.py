"""What is printed on a card, with its English text generated from the pack's data."""

from collections.abc import Iterator

from turnlog_domain.games.shields.content import cards
from turnlog_domain.kernel import Data


class Face(Data, frozen=True):
    name: str
    kind: str
    """As in the pack: creature, shield, terrain, bribe, spell or item."""
    number: int
    nature: cards.Class | None
    text: str


class GuardianFace(Data, frozen=True):
    name: str
    vitality: int
    text: str


def face(card: cards.Card, *, beginner: bool) -> Face:
    """A beginner's face leaves out what that option switches off (S16)."""
    nature = card.nature if isinstance(card, cards.Creature) else None
    text = " ".join(f"{sentence}." for sentence in _sentences(card, beginner))
    return Face(card.name, str(card.__struct_config__.tag), card.number, nature, text)


def guardian_face(guardian: cards.Guardian) -> GuardianFace:
    clauses = [f"Draws {guardian.draw} a round"]
    for modifier, standing in ((guardian.ahead, "ahead"), (guardian.behind, "behind")):
        if modifier:
            clauses.append(f"{max(0, guardian.draw + modifier)} when {standing} in lands")
    return GuardianFace(guardian.name, guardian.vitality, f"{'; '.join(clauses)}.")


def _sentences(card: cards.Card, beginner: bool) -> Iterator[str]:
    match card:
        case cards.Creature():
            yield from _creature_sentences(card, beginner)
        case cards.Shield():
            yield "Lets the creatures under it move"
        case cards.Terrain(bonus=bonus, favours=favours) if bonus:
            yield f"Your {favours or 'creature'}s have +{bonus} in match-ups here"
        case cards.Terrain():
            yield "Holds a land"
        case cards.Bribe(taste=taste):
            yield f"Sends an opponent that likes {taste} back to its owner's hand"
        case cards.Spell(text=text):
            yield from map(_effect_sentence, text)


def _creature_sentences(creature: cards.Creature, beginner: bool) -> Iterator[str]:
    if creature.command is not None:
        yield f"Command: area attack {creature.command}" if creature.command else "Command"
    if creature.ranged:
        yield f"Ranged {creature.ranged}"
    if not beginner:
        if creature.bonus:
            yield f"+{creature.bonus} against any {cards.PREY[creature.nature]}"
        yield from map(_effect_sentence, creature.text)
    if creature.likes:
        yield f"Likes {' and '.join(creature.likes)}"


def _effect_sentence(effect: cards.Effect) -> str:
    size = "" if effect.up_to is None else f" of vitality {effect.up_to} or less"
    whom = f"any {effect.against or 'creature'}{size}" if effect.against or size else None
    against = f" against {whom}" if whom else ""
    sentence = {
        "boost": f"+{effect.by}{against}",
        "weaken": f"Weakens {whom or 'the opponent'} by {effect.by}",
        "destroy": f"Destroys {whom or 'the opponent'}",
        "protect": f"Safe from destruction{against}",
    }[effect.do]
    return f"{sentence} when {effect.when}" if effect.when else sentence
