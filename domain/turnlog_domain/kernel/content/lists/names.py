"""Finding a pack's names in text that has been through editors, chats and spreadsheets."""

import difflib
import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence

from turnlog_domain.kernel.content.faults import MAX_COMPARED

_LOOKALIKES = str.maketrans("‘’ʼ`“”„‐‑‒–—−", "''''\"\"\"------")
_SLASHES = re.compile(r" ?/+ ?")
_WORD_END = re.compile(r"(?<=\S)(?!\w)|(?<=[^\w\s])")


def tidied(text: str) -> str:
    """The text in one Unicode form, without what cannot be seen, and with single spaces."""
    if not text.isascii():
        # NFKC would take an accent that was typed for an apostrophe apart.
        visible = (char for char in text.replace("´", "'") if unicodedata.category(char) != "Cf")
        text = unicodedata.normalize("NFKC", "".join(visible))
    return " ".join(text.split())


def _folded(text: str) -> str:
    return tidied(text).casefold()


def _key(text: str) -> str:
    return _SLASHES.sub("/", _folded(text).translate(_LOOKALIKES))


class Names:
    """Some names, looked up without regard to case, spacing or the style of their punctuation."""

    def __init__(self, names: Iterable[str]) -> None:
        self.all = list(names)
        self._by_key: dict[str, list[str]] = {}
        for name in self.all:
            self._by_key.setdefault(_key(name), []).append(name)
        # A name may be typed with more spaces than the pack gives it.
        self._longest = 2 * max(map(len, self._by_key), default=0)

    def matching(self, text: str, typed: str = "") -> Sequence[str]:
        """The names that the text could be. Among several, the line as it was typed decides."""
        found = self._by_key.get(_key(text), [])
        for form in (str, _folded) if len(found) > 1 else ():
            if len(exact := [name for name in found if form(name) in form(typed or text)]) == 1:
                return exact
        return found

    def leading(self, text: str) -> str:
        """The longest beginning of the text that is a name, or nothing."""
        ends = [end.start() for end in _WORD_END.finditer(text[: self._longest + 1])]
        return next((text[:end] for end in reversed(ends) if self.matching(text[:end])), "")

    def mentioned_in(self, text: str) -> bool:
        key = _key(text)
        present = (name for name in self._by_key if name in key)
        return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", key) for name in present)

    def misspelt_as(self, text: str) -> str | None:
        """The name that the text is a slip or two away from."""
        return self._closest(text, self._by_key, cutoff=0.75)

    def longer_than(self, name: str, rest: str) -> str | None:
        """For a name and the rest of its line, a longer name that the two nearly spell."""
        stem = _key(name + rest[:2])
        longer = [key for key in self._by_key if key.startswith(stem)]
        return self._closest(name + rest, longer, cutoff=0.85)

    def _closest(self, text: str, keys: Iterable[str], cutoff: float) -> str | None:
        some = itertools.islice(keys, MAX_COMPARED)
        close = difflib.get_close_matches(_key(text[: self._longest]), some, 1, cutoff)
        return self._by_key[close[0]][0] if close else None
