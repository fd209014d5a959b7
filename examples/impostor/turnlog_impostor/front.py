"""Impostor in words. It has no table of its own, so the browser shows the plain one."""

from collections.abc import Sequence

from turnlog.fronts import Front
from turnlog_domain.kernel import Command, Event
from turnlog_impostor import Guessed, RoleDealt, Said, Unmasked, View, Vote


class ImpostorFront(Front[View]):
    def tell(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        match event:
            case RoleDealt(seat, None):
                return f"{names[seat]} is the impostor."
            case RoleDealt(seat, word):
                return f"{names[seat]} is told the word: {word}."
            case Said(seat, text):
                return f"{names[seat]} says: “{text}”"
            case Unmasked(impostor, _, caught):
                fate = "is caught" if caught else "escapes"
                return f"The impostor is {names[impostor]}, who {fate}."
            case Guessed(guess, word):
                return f"The impostor guesses “{guess}”. The word is {word}."
        return None

    def label(self, command: Command, view: View) -> str:
        if isinstance(command, Vote):
            return f"Vote for Seat {command.suspect}"
        return super().label(command, view)
