"""Adding or removing one copy of a card in a typed list, and leaving every other line as it is.

Lists come in many layouts, so this tries a few likely edits and has the reader judge each one.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from turnlog_domain.kernel.content.lists.names import tidied
from turnlog_domain.kernel.content.lists.reader import ListReader

MAX_TRIES = 8

_LINES_TRIED = 3
_NUMBER = re.compile(r"\d{1,6}")
_COMMENT = re.compile(r"(?:^|(?<=\s))(?:#|//).*")


def _as_lines(cards: Iterable[str]) -> list[str]:
    return [f"{copies}x {name}" for name, copies in Counter(cards).items()]


def edited(reader: ListReader, text: str, name: str, by: Literal[1, -1]) -> str | None:
    """The list with one copy more or fewer, or None if no edit does exactly that."""
    before, lines = reader.read(text), text.splitlines()
    if before.ready:
        if not before.cards:  # The game decides which list this name stands for.
            return None
        lines = [line if _is_remark(line) else f"# {line}" for line in lines]
        lines += _as_lines(before.cards)
    wanted = Counter(before.cards)
    wanted[name] += by
    edits = _recounted(lines, name, by)
    if by > 0:
        insertions = list(_inserted(lines, name, before.cards))
        edits = itertools.chain(itertools.islice(edits, MAX_TRIES - len(insertions)), insertions)
    for edit in itertools.islice(edits, MAX_TRIES):
        after = reader.read(changed := "\n".join(edit))
        if Counter(after.cards) == wanted and len(after.unclear) <= len(before.unclear):
            return changed
    return None


def _is_remark(line: str) -> bool:
    return not _COMMENT.sub("", line).strip()


def _mentions(lines: Sequence[str], name: str) -> list[int]:
    """The lines that may list this card. Short ones come first, as a longer name can hold it."""
    sought, bare = tidied(name).casefold(), [tidied(_COMMENT.sub("", line)) for line in lines]
    found = (index for index, line in enumerate(bare) if sought in line.casefold())
    return sorted(found, key=lambda index: len(bare[index]))[:_LINES_TRIED]


def _recounted(lines: list[str], name: str, by: int) -> Iterator[list[str]]:
    """Each way to change a line that has the card: by one of its numbers, or as a whole."""
    for index in _mentions(lines, name):
        above, line, below = lines[:index], lines[index], lines[index + 1 :]
        for number in itertools.islice(_NUMBER.finditer(line), 2):
            if count := int(number[0]) + by:
                yield [*above, f"{line[: number.start()]}{count}{line[number.end() :]}", *below]
        if by > 0:
            yield [*above, line, _COMMENT.sub("", line).rstrip(), *below]
        else:
            yield [*above, *_COMMENT.findall(line), *below]


def _inserted(lines: list[str], name: str, cards: Sequence[str]) -> Iterator[list[str]]:
    """A new line goes after the last card that is dealt, or else at the end or at the top."""
    after_last = [index + 1 for index in _mentions(lines, cards[-1])[:1]] if cards else []
    for index in dict.fromkeys([*after_last, len(lines), 0]):
        yield [*lines[:index], *_as_lines([name]), *lines[index:]]
