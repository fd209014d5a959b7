"""A distribution of damage as a small bar chart."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from turnlog_domain.games.hexwar.rules.odds import Odds

MAX_ROWS = 24
LONGEST_BAR = 40
RAREST_SHOWN = 2000
"""An amount of damage gets a row only if it comes up at least once in this many attacks."""


def chart(odds: Odds) -> RenderableType:
    shown = [each for each, weight in odds.weights.items() if weight * RAREST_SHOWN >= odds.total]
    span = [each for each in odds.weights if shown[0] <= each <= shown[-1]]
    size = -(-len(span) // MAX_ROWS)
    rows = [span[start : start + size] for start in range(0, len(span), size)]
    weights = [sum(odds.weights[each] for each in row) for row in rows]
    table = Table(box=None, header_style="dim", pad_edge=False)
    for title in ("damage", "chance", "or more"):
        table.add_column(title, justify="right")
    table.add_column(style="cyan")
    for row, weight in zip(rows, weights, strict=True):
        at_least = sum(share for damage, share in odds.weights.items() if damage >= row[0])
        table.add_row(
            f"{row[0]}–{row[-1]}" if len(row) > 1 else str(row[0]),
            f"{weight / odds.total:.2%}",
            f"{at_least / odds.total:.2%}",
            "█" * round(weight / max(weights) * LONGEST_BAR),
        )
    summary = f"Mean damage {float(odds.mean):.3f}."
    if len(span) < len(odds.weights):
        summary += " The rarest results are left off; --json gives them all."
    return Group(table, Text(summary))
