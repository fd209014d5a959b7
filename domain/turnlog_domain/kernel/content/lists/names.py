"""Finding a pack's names in text that has been through editors, chats and spreadsheets."""

import difflib
import functools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from rapidfuzz import fuzz, process

from turnlog_domain.kernel.versions import Rulings

MAX_COMPARED = 2000
"""How many names a misspelt one is compared with."""

_LOOKALIKES = dict(zip("‘’ʼ`“”„‐‑‒–—−", "''''\"\"\"------", strict=True))
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
_SLASHES = re.compile(r" ?/+ ?")
_WORD_END = re.compile(r"(?<=\S)(?!\w)|(?<=[^\w\s])")


def tidied(text: str) -> str:
    """The text in one Unicode form, without what cannot be seen, and with single spaces."""
    if not text.isascii():
        # NFKC would take an accent that was typed for an apostrophe apart.
        text = text.replace("´", "'")
        if not text.isprintable():
            text = "".join(char for char in text if unicodedata.category(char) != "Cf")
        text = unicodedata.normalize("NFKC", text)
    return " ".join(text.split())


def _folded(text: str) -> str:
    return tidied(text).casefold()


@functools.lru_cache(maxsize=16)  # One line is looked up in several ways.
def _key(text: str) -> str:
    key = _LOOKALIKE.sub(lambda found: _LOOKALIKES[found[0]], _folded(text))
    return _SLASHES.sub("/", key) if "/" in key else key


class Names:
    """Some names, looked up without regard to case, spacing or the style of their punctuation.

    `rulings` are those of the kernel version that is reading the list.
    """

    def __init__(self, names: Iterable[str], rulings: Rulings) -> None:
        self.all = list(names)
        self.rulings = rulings
        self._by_key: dict[str, list[str]] = {}
        for name in self.all:
            self._by_key.setdefault(_key(name), []).append(name)
        self._keys = tuple(self._by_key)
        self._shortest = min(map(len, self._keys), default=1)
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
        start = text[: self._longest + 1]
        if not (whole := _key(start)).startswith(self._keys):
            return ""
        longest, found = max(map(len, filter(whole.startswith, self._keys))), ""
        for end in _WORD_END.finditer(start):
            if len(key := _key(text[: end.start()])) > longest:
                break
            if key in self._by_key:
                found = text[: end.start()]
        return found

    def may_be_in(self, text: str) -> bool:
        """A quick test, which every text passes that holds a name."""
        key = _key(text)
        return len(key) >= self._shortest and any(map(key.__contains__, self._keys))

    def mentioned_in(self, text: str) -> set[str]:
        if len(key := _key(text)) < self._shortest:
            return set()
        present = filter(key.__contains__, self._keys)
        whole = (name for name in present if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", key))
        return {self._by_key[name][0] for name in whole}

    def misspelt_as(self, text: str) -> str | None:
        """The name that the text is a slip or two away from."""
        return self._closest(text, self._keys, cutoff=0.75)

    def longer_than(self, name: str, rest: str) -> str | None:
        """For a name and the rest of its line, a longer name that the two nearly spell."""
        stem = _key(name + rest[:2])
        longer = [key for key in self._keys if key.startswith(stem)]
        return self._closest(name + rest, longer, cutoff=0.85)

    def _closest(self, text: str, keys: Sequence[str], cutoff: float) -> str | None:
        key, some = _key(text[: self._longest]), keys[:MAX_COMPARED]
        # The margin keeps the library's rounding from deciding a name that is just on the cutoff.
        close: Sequence[Any] | None = process.extractOne(
            key, some, scorer=fuzz.ratio, score_cutoff=100 * cutoff - 0.001
        )
        if close and not self.rulings.suggests_quickly:  # difflib never scores a name higher.
            close = difflib.get_close_matches(key, some, 1, cutoff)
        return self._by_key[close[0]][0] if close else None
