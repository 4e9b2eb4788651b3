"""Headless Chromium, for the tests of pages."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
HUNG_MILLISECONDS = 120_000  # Playwright would give up after 5 s, which a busy machine can take
MARKS = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on PATH"),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        expect.set_options(timeout=HUNG_MILLISECONDS)
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-quic"], timeout=HUNG_MILLISECONDS
        )
