"""Impostor in words, for the terminal and the browser."""

from collections.abc import Sequence

from turnlog.fronts import Front
from turnlog_domain.kernel import Command, Event

from . import FellSilent, Guess, Guessed, RolesDealt, Said, Say, Unmasked, View, Vote, Voted


class ImpostorFront(Front[View]):
    def tell(self, event: Event, view: View, names: Sequence[str]) -> str | None:
        match event:
            case RolesDealt(word=str(word)):
                return f"The word is {word}."
            case RolesDealt(impostor=int(impostor)):
                return f"{names[impostor]} is the impostor."
            case Said(seat, text):
                return f"{names[seat]} says: {text}"
            case FellSilent(seat):
                return f"{names[seat]} is done."
            case Voted(seat, suspect):
                return f"{names[seat]} votes for {names[suspect]}."
            case Unmasked(impostor, votes, caught):
                fate = "is caught" if caught else "gets away"
                count = f"{votes[impostor]} of {len(votes)} votes"
                return f"{names[impostor]} is the impostor, and {fate} with {count}."
            case Guessed(guess, word):
                return f"The word was {word}, and the guess is: {guess}"
        return None

    def label(self, command: Command, view: View) -> str:
        match command:
            case Say(text):
                return f"Say: {text}"
            case Vote(suspect):
                return f"Vote for Seat {suspect}"
            case Guess(word):
                return f"Guess: {word}"
        return "I am done"
