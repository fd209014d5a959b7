"""A guest comes back with a release's browser storage, to today's `serve` on its data folder."""

import json
import re
import time

import jwt
import pytest
import redis

from tests.browser.conftest import browser  # noqa: F401
from tests.released.opening import FOR_EVER, all_but_the_first
from tests.support.browser import HASTY, LAPTOP, Visitor
from tests.support.servers import Process

pytestmark = [pytest.mark.full, all_but_the_first]


def unexpired(text, key):
    """The stored tokens as they are, until the day comes when they have to be signed again."""

    def renewed(found):
        claims = jwt.decode(
            found[0], key, "HS256", options={"verify_exp": False, "verify_aud": False}
        )
        soon = time.time() + 3600
        return found[0] if claims["exp"] > soon else jwt.encode(claims | {"exp": soon}, key)

    return re.sub(r"eyJ[\w-]+\.[\w-]+\.[\w-]+", renewed, text)


@pytest.fixture
def guest(browser, unpacked):  # noqa: F811
    lasting = ["--open-seconds", FOR_EVER, "--idle-seconds", FOR_EVER]
    flags = ["--json", "--data", unpacked / "data", "--http", "127.0.0.1:0", *lasting]
    with Process(unpacked / "log", "serve", *flags) as serve:
        where = serve.announcement()
        with redis.Redis.from_url(where["redis"]) as server:
            key = server.get("turnlog:gateway:key")
        visitor = Visitor(browser, where["http"], LAPTOP, HASTY)
        visitor.kept = json.loads(unexpired((unpacked / "browser.json").read_text(), key))
        visitor.page.goto(f"{where['http']}/api/games")
        visitor.page.evaluate("(kept) => void Object.assign(localStorage, kept)", visitor.kept)
        yield visitor
        visitor.context.close()
    assert visitor.errors == []


def test_a_guest_still_has_their_name_their_list_their_seat_and_their_proof(guest):
    page = guest.page
    [match] = [key.rpartition(":")[2] for key in guest.kept if key.startswith("turnlog:match:")]
    [[name, saved]] = json.loads(guest.kept["turnlog:lists:duel"])["entries"]

    guest.go("me")
    page.get_by_text("Cards and decks").wait_for()
    assert page.get_by_label("Your name").input_value() == "Visitor"

    guest.go("build/duel")
    page.get_by_label("Start from").select_option(f"Mine: {name}")
    assert "is legal" in page.locator(".faults:not([aria-busy])").inner_text()
    assert page.locator("textarea").input_value() == saved["brings"]["deck"]

    guest.go()
    page.locator(f'.own a[href="#/match/{match}"]').first.click()
    guest.play(1)
    guest.until_replied(1)
    assert guest.refusals() == []
    guest.resign()
    page.get_by_text("Replay, audit and download").click()
    page.get_by_text("Audit: verified").wait_for()
    page.get_by_text("Your own proof").wait_for()
    assert [line[0] for line in page.locator(".proof li").all_inner_texts()] == ["✓"] * 3
