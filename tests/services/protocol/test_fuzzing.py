"""Whatever our parsers are given, they return a value or a clear refusal."""

import contextlib
import gzip
import json

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import ROOT
from tests.support.logs import verdict_on
from turnlog.errors import TurnlogError
from turnlog.protocol.envelopes import Inbound, open_envelope
from turnlog.protocol.intake import admit, sender_of
from turnlog.protocol.messages import QueryEnvelope
from turnlog_domain.kernel import Refusal, read_deck
from turnlog_domain.kernel.content.decklist import MAX_ENTRIES
from turnlog_domain.kernel.log.decoding import Decoder, whole

LOG = gzip.decompress((ROOT / "tests/golden/tiles-rules-1.jsonl.gz").read_bytes())
ENVELOPE = b'{"id":"1","match":"m","seat":0,"reply_to":"me","command":{"type":"X","cell":[1,2]}}'
QUERY = b'{"id":"1","reply_to":"me","query":{"type":"ListMatches","cursor":"1767000000000 m"}}'
PIECES = [
    *'{}[]",:\\\n\0-.e',
    "1.0",
    "1e999",
    "9" * 5000,
    "NaN",
    "null",
    "\\ud800",
    "[" * 2000,
    "é",
]

seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@st.composite
def damaged(draw, text):
    """The text, with a few stretches replaced by pieces of JSON."""
    text = text.decode()
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.sampled_from([0, 0, 1, 2, 30, len(text)]))
        text = text[:start] + draw(st.sampled_from(["", *PIECES])) + text[end:]
    return text.encode()


@seeded
@given(damaged(LOG))
def test_a_damaged_log_verifies_only_if_it_still_says_the_same(text):
    with contextlib.suppress(TurnlogError, RecursionError):
        verdict = verdict_on(text)
        assert len(verdict.message) < 16_000
        if verdict.ok:
            assert verdict.head.encode() in LOG.splitlines()[-1]
            assert (b"NaN" in text, b"\\ud800" in text) == (False, False)


@seeded
@given(damaged(ENVELOPE) | damaged(QUERY) | st.binary())
def test_an_entry_is_admitted_or_refused_and_either_can_be_sent(body):
    for admitted in (open_envelope(body), admit(body, Decoder(QueryEnvelope).decode)):
        if isinstance(admitted, Refusal):
            assert len(msgspec.json.encode((admitted, sender_of(body)))) < 16_000
        else:
            assert isinstance(admitted, QueryEnvelope) or isinstance(admitted[1], Inbound)


@seeded
@given(st.text() | st.from_regex(r"\A[0-9]{12,14} [ -~\n]{0,130}\Z"))
def test_a_cursor_is_admitted_only_in_the_form_that_we_give_out(cursor):
    body = json.loads(QUERY)
    body["query"]["cursor"] = cursor
    created, _, match = cursor.removesuffix("\n").partition(" ")
    sound = len(created) == 13 and created.isascii() and created.isdigit()
    sound &= 0 < len(match) <= 128 and all("!" <= char <= "~" for char in match)
    admitted = admit(json.dumps(body).encode(), Decoder(QueryEnvelope).decode)
    assert isinstance(admitted, QueryEnvelope) == sound


@seeded
@given(st.lists(st.sampled_from(["Oak", "elm", " ", "x", "3", "999999", "#", "\n"]) | st.text()))
def test_a_list_gives_only_known_names_and_few_faults(pieces):
    entries, faults = read_deck("".join(pieces), ["Oak", "Elm"])
    assert set(entries) <= {"Oak", "Elm"}
    assert len(entries) <= MAX_ENTRIES
    assert len(faults) < 25


@seeded
@given(st.integers(-(2**53), 2**53), st.sampled_from(["{}.0", "{}.000", "{}e0", "{}.0E+0"]))
def test_a_whole_number_is_read_exactly_however_it_is_spelt(number, spelling):
    found = whole(spelling.format(number))
    assert (found, type(found)) == (number, int)
    assert type(whole(f"{number}.0000000000000000000001")) is float
