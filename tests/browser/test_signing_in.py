"""A site that requires sign-in, and what a banned player or a revoked token comes to."""

import time

import pytest

from tests.support.browser import HASTY, PHONE, Visitor, serve
from tests.support.oidc import AUDIENCE, Provider
from turnlog.client import BlockingClient

pytestmark = pytest.mark.full


def test_a_stranger_is_told_to_sign_in_and_a_player_plays_until_banned(browser, tmp_path):
    with Provider() as provider:
        strict = {"TURNLOG_OIDC_ISSUER": provider.issuer, "TURNLOG_OIDC_AUDIENCE": AUDIENCE}
        with serve(tmp_path, TURNLOG_REQUIRE_SIGN_IN="true", **strict) as serving:
            site = serving.announcement()
            visitor = Visitor(browser, site["http"], PHONE, HASTY)
            with BlockingClient(site["redis"]) as back_end:
                come_and_go(visitor, provider, back_end)
    visitor.context.close()
    assert visitor.errors == []


def come_and_go(visitor, provider, back_end):
    def sign_in(**claims):
        visitor.go(f"player/{provider.token('samlp|' + 'x' * 80, **claims)}")
        visitor.page.locator(".games").wait_for()

    page = visitor.page
    back_end.create("theirs", "tiles")
    visitor.go("match/theirs")
    page.get_by_role("heading", name="Sign in to play").wait_for()
    visitor.assert_sound()

    sign_in()
    player = page.evaluate("async () => (await import('/player/identity.js')).player().id")
    visitor.go("match/theirs")
    page.locator("[data-status=playing]").wait_for()
    back_end.create("own", "tiles", [{"player": player}, {}])
    visitor.go("match/own")
    assert visitor.asked()

    back_end.revoke_tokens(player)
    page.get_by_text("has been revoked").wait_for()
    sign_in(iat=time.time() + 1)
    visitor.go("match/own")
    assert visitor.asked()

    back_end.ban(player, "Cheating.")
    page.get_by_text("This player is banned").wait_for()
    page.reload()
    page.get_by_text("You are banned").wait_for()
    visitor.press(visitor.button("Sign out"))
    visitor.button("Sign out").wait_for(state="detached")
