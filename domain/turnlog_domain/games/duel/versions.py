"""What differs between the versions of the rules."""

from turnlog_domain.kernel import Data


class Rulings(Data, frozen=True):
    first_turn_attacks: bool = True
    """D4. Otherwise the seat that starts makes no attack in its first turn."""
    most_fighters: int | None = None
    """D8. The room on a seat's field."""
    most_equipment: int | None = None
    """D18. The pieces that a monster can wear."""
    answers_twice: bool = True
    """D20. Otherwise an action that one secret has answered takes no second."""
    ends_spent_turns: bool = True
    """D26. Otherwise every turn waits for `EndTurn`."""


VERSIONS = {
    1: Rulings(
        first_turn_attacks=False,
        most_fighters=5,
        most_equipment=2,
        answers_twice=False,
        ends_spent_turns=False,
    ),
    2: Rulings(),
}
