"""Any exported log that is dropped into this folder is a test."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import SHIPPED
from tests.support.logs import verdict_on
from turnlog.errors import TurnlogError
from turnlog.files import open_text
from turnlog.logfile import audit_text


def read_log(path):
    with open_text(path) as text:
        return audit_text(text)[0]


LOGS = {path.name: read_log(path) for path in sorted(Path(__file__).parent.glob("*.jsonl*"))}


def test_every_game_has_a_golden_log():
    assert {log.header["game"] for log in LOGS.values()} == set(SHIPPED)


@pytest.mark.parametrize("name", LOGS)
def test_a_golden_log_keeps_verifying(name):
    assert LOGS[name].verify().ok


def change_one_value(value, data):
    if isinstance(value, dict | list) and value:
        key = data.draw(
            st.sampled_from(list(value) if isinstance(value, dict) else range(len(value)))
        )
        value[key] = change_one_value(value[key], data)
        return value
    match value:
        case bool():
            return not value
        case int():
            return value + data.draw(st.sampled_from([-1, 1]))
        case str():
            return value[:-1] + ("1" if value.endswith("0") else "0")
    return data.draw(st.sampled_from([0, [0], "x"]))


@pytest.mark.full
@pytest.mark.parametrize("name", LOGS)
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_changing_any_one_value_is_found_at_its_commit(name, data):
    lines = LOGS[name].lines()
    index = data.draw(st.integers(0, len(lines) - 1))
    lines[index] = json.dumps(change_one_value(json.loads(lines[index]), data)).encode()
    try:
        verdict = verdict_on(b"\n".join(lines))
    except TurnlogError:
        assert index == 0, "only an unknown format, game or rules version is refused as such"
    else:
        assert verdict.status == "failed"
        assert verdict.version in ((0, 1) if index == 0 else (index,))
