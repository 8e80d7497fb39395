import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from .driving import CHROMIUM, chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        stop = pytest.fail if os.environ.get("REQUIRE_BROWSERS") else pytest.skip
        stop("no Chromium on the PATH: install one, or set CHROMIUM to its path")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A projector-sized page. Any request to the outside is blocked, and fails the test."""
    page, outside = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.set_default_timeout(60_000)
    page.on("request", lambda r: urlsplit(r.url).hostname in (None, "127.0.0.1") or outside.append(r.url))
    yield page
    page.close()
    assert outside == []
