"""Which names a player may have. Unicode's own properties say what can be seen."""

import unicodedata

import regex

MAX_NAME = 40
"""In characters as a reader counts them, so a family emoji is one."""
MAX_CODE_POINTS_IN_A_CHARACTER = 16
"""More than any script or emoji needs. A taller stack of accents would cover the page."""

_BLANKS = r"\s\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}"
_UNSEEN = r"\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}\p{Cc}\p{Cs}\ufff9-\ufffc"
_SHAPERS = r"\p{Join_Control}\p{Variation_Selector}\u034f\u180e\U000e0020-\U000e007f"
"""These cannot be seen, but scripts and emoji use them to change the character before."""

_spaces = regex.compile(f"[{_BLANKS}]+")
_visible = regex.compile(rf"[^{_BLANKS}{_UNSEEN}\p{{M}}\p{{Cf}}]")
_needless = regex.compile(f"(?![{_SHAPERS}])[{_UNSEEN}]")
_stray = regex.compile(f"(?<![^ ])[{_SHAPERS}]+")
_composable = regex.compile(r"\P{Ideographic}+")
"""Composing would replace the variant ideographs that some Japanese names have."""
_characters = regex.compile(r"\X")


def tidied(typed: str) -> str:
    """The name without what cannot be seen. Raises ValueError if that leaves no proper name."""
    kept = _stray.sub("", _needless.sub("", _spaces.sub(" ", typed)))
    name = _composable.sub(lambda run: unicodedata.normalize("NFC", run[0]), " ".join(kept.split()))
    characters = _characters.findall(name)
    if not shown(name) or len(characters) > MAX_NAME:
        raise ValueError(f"`name` must have 1 to {MAX_NAME} visible characters")
    if max(map(len, characters)) > MAX_CODE_POINTS_IN_A_CHARACTER:
        raise ValueError("`name` has too many marks on one character")
    return name


def shown(name: str | None) -> str | None:
    """A stored name, or None if it would show as nothing."""
    return name if name and _visible.search(name) else None
