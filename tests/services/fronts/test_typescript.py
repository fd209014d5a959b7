"""TypeScript declarations, generated from msgspec types."""

import enum
import subprocess
from typing import Annotated, Any, Literal

import pytest
from msgspec import UNSET, Meta, Struct, UnsetType, defstruct

from tests.support.games import ROOT, SHIPPED, Liars
from turnlog import catalog
from turnlog.fronts.view_types import view_types
from turnlog.protocol.typescript import declarations
from turnlog_domain.kernel.match.codec import codec_of, union


class Step(Struct, tag=True):
    to: tuple[int, int]
    quiet: bool = False


class Tree(Struct, omit_defaults=True):
    branches: tuple["Tree", ...] = ()


class Row(Struct, array_like=True):
    name: str
    size: int = 0


class Mark(Struct):
    note: str | UnsetType = UNSET


def flat(aliases, *, sent=False):
    return " ".join((declarations({}, sent=aliases) if sent else declarations(aliases)).split())


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        (int | float | None, "number | null"),
        (Annotated[str, Meta(description="A name")], "string"),
        (tuple[int, bool], "[number, boolean]"),
        (tuple[str | None, ...], "Array<string | null>"),
        (Literal["a", 'say "b"'], r'"a" | "say \"b\""'),
        (enum.Enum("Side", {"TOP": "top", "LEFT": "left"}), '"top" | "left"'),
        (dict[str, Any], "{ [key: string]: unknown }"),
        (dict[Literal["a", "b"], int], '{ [key in "a" | "b"]?: number }'),
        (Tree, '{ "branches"?: Array<It>; }'),
        (Mark, '{ "note"?: string; }'),
        (Row, "[string, number]"),
    ],
)
def test_a_type_is_spelt_as_its_json_is_shaped(kind, expected):
    assert flat({"It": kind}) == f"export type It = {expected};"


def test_a_default_may_be_left_out_only_of_what_is_sent():
    assert '{ "type": "Step"; "to": [number, number]; "quiet": boolean; }' in flat({"It": Step})
    assert '"to": [number, number]; "quiet"?: boolean;' in flat({"It": Step}, sent=True)
    assert "[string, (number)?]" in flat({"It": Row}, sent=True)


def test_structs_of_one_name_are_kept_apart():
    module = flat({"Both": tuple[Step, defstruct("Step", [("n", int)]), Step]})
    assert "Both = [Step, Step_, Step];" in module
    assert 'Step_ = { "n": number; };' in module


USE = """
import type { Command, Event } from "./liars.js";
import type { View } from "./view.js";
export const count = (command: Command) => (command.type === "Bid" ? command.count : 0);
// @ts-expect-error Only some events have a loser.
export const loser = (event: Event) => event.loser;
// @ts-expect-error A bid has two numbers.
export const bid: View["bid"] = [1, 2, 3];
"""


@pytest.mark.full
def test_every_games_messages_compile_and_narrow_on_their_type(tmp_path):
    for game in (*map(catalog.game_named, SHIPPED), Liars()):
        codec = codec_of(game)
        messages = {"Command": union(codec.commands), "Event": codec.event_type}
        (tmp_path / f"{game.name}.ts").write_text(declarations(messages))
    (tmp_path / "view.ts").write_text(view_types(Liars()))
    (tmp_path / "use.ts").write_text(USE)
    files = [*tmp_path.iterdir(), ROOT / "services/turnlog/gateway/web/types.d.ts"]
    command = [ROOT / "node_modules/.bin/tsc", "--noEmit", "--strict", *files]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")
