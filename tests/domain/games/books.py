"""The players' rule books, and the examples in them."""

import re

from tests.support.games import ROOT, SHIPPED

GAMES = ROOT / "domain/turnlog_domain/games"
BOOKS = {name: (GAMES / name / "rulebook.md").read_text(encoding="utf-8") for name in SHIPPED}


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", BOOKS[name], re.DOTALL)
