"""Writes docs/settings.md from the settings' own declarations. `make docs` runs it."""

from pathlib import Path

from cyclopts import App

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

{}"""


def table(kind):
    def command(*, settings: kind): ...

    text = "| flag | default | meaning |\n|---|---|---|\n"
    for each in App(default_command=command).assemble_argument_collection(parse_docstring=True):
        if not each.children:
            default = getattr(kind(), each.field_info.name)
            meaning = " ".join(each.parameter.help.split())
            text += f"| `{each.name}` | {'' if default is None else f'`{default}`'} | {meaning} |\n"
    return text


def page():
    return TEMPLATE.format(table(Settings), table(GatewaySettings))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
