"""A real browser: an installed Chrome or Chromium."""

import os
import shutil
from contextlib import contextmanager

import pytest

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def browser_path():
    """CI installs one, so there a missing browser is a failure."""
    found = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs Chrome or Chromium on the PATH.")
    return found


@contextmanager
def browser_context():
    from playwright.sync_api import sync_playwright

    path = browser_path()
    offline = [
        "--no-proxy-server",
        "--disable-gpu",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=offline) as browser:
        yield browser.new_context(service_workers="block")
