"""Commands that are almost legal."""

from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog.conformance.trial import Trial
from turnlog_domain.kernel import Command, Dice, Table
from turnlog_domain.kernel.contract.forms import read
from turnlog_domain.kernel.log.canonical import canonical


def near_misses(
    trial: Trial, table: Table[Any], seat: int, earlier: Sequence[Command]
) -> list[Command]:
    """Commands from earlier questions, and legal ones with one value changed. None fits a form."""
    legal, forms = table.offer(seat)
    dice, found = trial.dice, []
    for _ in range(4):
        found.append(dice.pick(earlier or legal))
        changed = _changed(msgspec.json.decode(canonical(dice.pick(legal))), dice)
        try:
            found.append(trial.match.codec.command(canonical(changed)))
        except msgspec.ValidationError:
            continue
    found = [command for command in found if not isinstance(read(forms, command), Command)]
    kinds = {type(command) for command in found}
    meanings = {_meaning(command) for command in legal if type(command) in kinds}
    return [command for command in found if _meaning(command) not in meanings]


def _changed(value: Any, dice: Dice) -> Any:
    match value:
        case dict() if keys := [key for key in value if key != "type"]:
            key = dice.pick(keys)
            return value | {key: _changed(value[key], dice)}
        case list() if value:
            index = dice.below(len(value))
            stand_ins = dice.pick([[], [_changed(value[index], dice)], [value[index]] * 2])
            return [*value[:index], *stand_ins, *value[index + 1 :]]
        case bool():
            return not value
        case int():
            return dice.pick([value - 1, value + 1, -1, 10**9])
        case str():
            return f"{value}?"
    return value


def _meaning(command: Command) -> bytes:
    """A game may take a list of names in any order."""
    fields = msgspec.json.decode(canonical(command))
    for value in fields.values():
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value.sort()
    return canonical(fields)
