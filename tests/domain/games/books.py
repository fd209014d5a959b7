"""The players' rule books, and the examples in them."""

import re

from tests.support.games import ROOT, SHIPPED

BOOKS = {name: (ROOT / f"docs/rules/{name}.md").read_text(encoding="utf-8") for name in SHIPPED}


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", BOOKS[name], re.DOTALL)
