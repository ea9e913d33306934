"""Reports, as a browser shows them."""
import base64
import csv
import io
import shlex

import pytest

from browser import PROGRAM, Browser
from conftest import Playout

pytestmark = pytest.mark.skipif(not PROGRAM, reason="needs Chromium")

# It reaches the page as a changed rule and in the command.
FILE_NAME = "<img src=x onerror=alert(1)>'&`" + "long" * 20 + ".csv"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    started = Browser(tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    playout, folder = Playout(), tmp_path_factory.mktemp("report")
    table = playout("describe dragoneering --table dragons").stdout
    (folder / FILE_NAME).write_text(table.replace("\nLava,", "\n<img src=lava>,"))
    playout(f"run dragoneering --games 500 --seed 1 --set dragons={shlex.quote(FILE_NAME)} "
            "--report report.html", cwd=folder)
    return folder / "report.html"


def all_of(browser, selector, expression):
    return browser.evaluate(f"[...document.querySelectorAll('{selector}')].map(e => {expression})")


@pytest.mark.parametrize("width", [360, 1200])
def test_it_loads_nothing_and_fits_the_screen(browser, report, width):
    browser.open(report, width)
    requests = [event["request"]["url"] for event in browser.heard("Network.requestWillBeSent")]
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    assert browser.heard("Log.entryAdded") + browser.heard("Runtime.exceptionThrown") == []
    assert browser.evaluate("document.documentElement.scrollWidth") <= width

    assert all_of(browser, "h2", "e.textContent")[:2] == ["Findings", "Plots"]
    assert FILE_NAME in browser.evaluate("document.querySelector('#rules').textContent")
    assert all_of(browser, "img", "e.src") == []

    pictures = [size for size in all_of(browser, "svg", "e.getBoundingClientRect().width") if size]
    assert len(pictures) == len(all_of(browser, "figure", "1")) > 2
    letters = all_of(browser, "svg text", "e.getBoundingClientRect().height")
    assert min(height for height in letters if height) >= 11


def test_tables_sort_and_save(browser, report):
    browser.open(report, 1200)
    browser.evaluate("document.querySelector('#details th.number button').click()")
    first = "#details article:first-of-type"
    means = all_of(browser, f"{first} tbody tr", "parseFloat(e.cells[1].textContent)")
    assert means == sorted(means, reverse=True)

    [link] = all_of(browser, f"{first} a", "e.href")
    saved = csv.DictReader(io.StringIO(base64.b64decode(link.split(",")[1]).decode("utf-8-sig")))
    exact = [float(row["mean"]) for row in saved]
    assert exact != sorted(exact, reverse=True)
    assert sorted(exact, reverse=True) == pytest.approx(means, abs=0.51)


def test_plots_follow_dark_mode(browser, report):
    def inks(scheme):
        browser.open(report, 1200, scheme)
        return set(all_of(browser, "figure:first-of-type text", "getComputedStyle(e).fill"))

    light = inks("light")
    assert light and not light & inks("dark")
