"""Writes docs/settings.md from the settings' own declarations. `make docs` runs it."""

from pathlib import Path

from cyclopts import App

from turnlog.cli.running.serve import serve
from turnlog.gateway.settings import GatewaySettings
from turnlog.runtime.settings import Settings

PAGE = Path(__file__).parents[2] / "docs/settings.md"
TEMPLATE = """\
# Settings

<!-- `make docs` writes this page from the code. Change the settings' docstrings, not the page. -->

Every setting is both a flag and a variable: `--idle-seconds` is `TURNLOG_IDLE_SECONDS`. Give a key,
or a URL with a password, by variable, because every user of a machine can read a command line.
`turnlog serve` takes all the settings on this page.

## Every role

{}
## The gateway

[gateway.md](gateway.md#limits) explains how the limits are counted.

{}
## `turnlog serve` alone

{}"""


def table(kind):
    """The flags of `serve` that are fields of this class, or with None, those that are its own."""
    text = "| flag | default | meaning |\n|---|---|---|\n"
    flags = App(default_command=serve).assemble_argument_collection(parse_docstring=True)
    for each in flags:
        name = each.field_info.name
        if not each.children and (hasattr(kind(), name) if kind else not each.keys):
            default = getattr(kind(), name) if kind else each.field_info.default
            meaning = " ".join(each.parameter.help.split())
            text += f"| `{each.name}` | {'' if default is None else f'`{default}`'} | {meaning} |\n"
    return text


def page():
    return TEMPLATE.format(table(Settings), table(GatewaySettings), table(None))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
