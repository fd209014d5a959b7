import shutil

import pytest

from tests.support.browser import HASTY, LAPTOP, PHONE, Visitor, serve
from turnlog.client import BlockingClient


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("site")) as serving:
        yield serving.announcement()


@pytest.fixture
def back_end(site):
    with BlockingClient(site["redis"]) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, found), None))


@pytest.fixture
def visit(browser, site):
    """Opens a fresh browser profile. Any error in its pages fails the test."""
    visitors = []

    def arrive(viewport=LAPTOP, **preferences):
        visitors.append(Visitor(browser, site["http"], viewport, HASTY | preferences))
        return visitors[-1]

    yield arrive
    for each in visitors:
        each.context.close()
    assert [error for each in visitors for error in each.errors] == []


@pytest.fixture
def visitor(visit):
    return visit()


@pytest.fixture
def phone(visit):
    """A visitor at the width where a target is likeliest to be covered or out of reach."""
    return visit(PHONE)
