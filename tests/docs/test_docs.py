"""The docs agree with the code, and with each other."""

import re

import pytest
from markdown_it import MarkdownIt

from tests.docs import reference_page, settings_page
from tests.support.games import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def spans_in(page):
    return [span for token in tokens_of(page) for span in token.children or ()]


def anchors_in(page):
    """As GitHub makes them from the headings."""
    tokens = tokens_of(page)
    titles = (tokens[i + 1].content for i, each in enumerate(tokens) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_in(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    links = (span.attrs.get("href") or span.attrs.get("src") for span in spans_in(page))
    assert [each for each in links if each and ":" not in each and not resolves(each, page)] == []


def test_every_file_that_the_architecture_names_exists():
    quoted = (s.content for s in spans_in(ROOT / "docs/architecture.md") if s.type == "code_inline")
    paths = [each for each in quoted if re.fullmatch(r"[\w/]+(\.py|\.lua|/)", each)]
    tops = ("services", "domain", "projections", "tests")
    files = " ".join(f"{file} " for top in tops for file in (ROOT / top).rglob("*.*"))
    assert paths
    assert [each for each in paths if f"/{each.replace('NAME', 'tiles')}" not in files] == []


def test_the_page_of_settings_is_up_to_date():
    written = settings_page.PAGE.read_text(encoding="utf-8")
    assert written == settings_page.page(), "run `make docs`"


def test_the_api_reference_is_up_to_date_and_every_public_name_has_a_docstring():
    assert reference_page.undocumented() == []
    written = reference_page.PAGE.read_text(encoding="utf-8")
    assert written == reference_page.page(), "run `make docs`"


def test_the_api_reference_has_the_modules_that_are_said_to_be_public():
    _, section = (ROOT / "docs/integrating.md").read_text("utf-8").split("## What is public")
    assert set(re.findall(r"`(turnlog[._][\w.]+)`", section)) == set(reference_page.MODULES)


def test_the_match_in_the_guide_to_testing_works_as_typed():
    page = ROOT / "docs/testing-a-game.md"
    exec(next(each.content for each in tokens_of(page) if each.info == "python"), {})
