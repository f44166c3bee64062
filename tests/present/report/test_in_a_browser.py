"""The page in headless Chromium, with no network."""

import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from canen_db import Corpus
from canen_db.present.report.contents import EXHIBITS
from tests.present.report.awkward import PLACES

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# The numeric columns that tables leave out.
HIDDEN = ("study_id", "n_testsets")
TABLE = """article => ({
    sql: article.querySelector("pre").textContent,
    names: [...article.querySelectorAll("th")].map(cell => cell.textContent),
    rows: [...article.querySelectorAll("tbody tr")]
        .map(row => [...row.cells].map(cell => cell.textContent)),
})"""


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("neither chromium nor google-chrome is on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, written):
    """After the test, the page must have logged nothing and requested nothing but itself."""
    with browser.new_context(offline=True) as context:
        page, events, address = context.new_page(), [], (written / "full.html").as_uri()
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(event))
        page.on("request", lambda request: events.append(request.url))
        page.goto(address)
        yield page
    assert events == [address]


def test_every_chart_is_drawn_with_marks_and_labelled_axes(page):
    for spec in (spec for spec in EXHIBITS if spec.plot):
        charts = page.locator(f"#exhibit-{spec.name} svg").all()
        assert charts, spec.name
        for chart in charts:
            assert chart.locator(".role-mark > [aria-label]").count()
            assert chart.locator(".role-axis-title text").count() == 2
            assert chart.bounding_box()["width"] > 250
            assert "NaN" not in chart.inner_html()


def test_every_number_in_a_table_is_that_of_its_sql(page, full_file):
    corpus, articles = Corpus(full_file), page.locator("article[id]")
    empty = {"empty", "noise_rules"}
    assert {article.get_attribute("id") for article in articles.all()} == {
        f"exhibit-{spec.name}" for spec in EXHIBITS if spec.name not in empty
    }
    for table in articles.evaluate_all(f"all => all.map({TABLE})"):
        assert "internal." not in table["sql"]
        for column in corpus.sql(table["sql"]):
            if column.dtype.is_numeric() and column.count() and column.name not in HIDDEN:
                place = table["names"].index(column.name)
                shown = [
                    float(row[place].replace(",", "")) if row[place] else None
                    for row in table["rows"]
                ]
                assert shown == pytest.approx(column.to_list(), abs=0.000501), column.name


def test_a_point_is_drawn_at_its_value_and_has_it_in_a_tooltip(page, full_file):
    effects = Corpus(full_file).sql(
        "select filter, effect from filter_effects where task = 'similarity' and region is null"
    )
    chart = page.locator("#exhibit-similarity_effects svg")
    chart.scroll_into_view_if_needed()

    def middle(locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    zero = middle(chart.locator(".mark-rule.role-mark line").first)[0]
    scales = []
    for name, effect in effects.rows():
        x, y = middle(chart.locator(f'[aria-label^="filter: {name};"]'))
        scales.append((x - zero) / effect)
        page.mouse.move(x, y)
        tooltip = re.match(r"filter: (.*)\neffect: (\S+)", page.locator("#tip").inner_text())
        assert (tooltip[1], float(tooltip[2])) == (name, pytest.approx(effect, abs=0.0005))
    assert len(scales) == 3
    assert scales == pytest.approx([abs(scales[0])] * 3, rel=0.1)


def test_a_table_sorts_by_number_both_ways(page):
    article = page.locator("#exhibit-similarity")
    for is_descending in (False, True):
        article.get_by_role("button", name="mean_tokens").click()
        table = article.evaluate(TABLE)
        sizes = [
            int(row[table["names"].index("mean_tokens")].replace(",", "")) for row in table["rows"]
        ]
        assert len(set(sizes)) > 3
        assert sizes == sorted(sizes, reverse=is_descending)


def test_a_word_opens_to_its_tweets_and_all_text_stays_text(page):
    assert page.locator("img, main script, blockquote b").count() == 0
    regions = page.locator("#exhibit-regions tbody td:first-child").all_text_contents()
    assert sorted(regions) == sorted(name.replace("\x1b", r"\x1b") for name in PLACES)
    assert PLACES[0] in page.locator("#exhibit-similarity_and_size svg text").all_text_contents()
    assert "<b>melon</b>" in page.locator(".ranking summary b").all_text_contents()
    word = page.locator(".words a").first
    word.click()
    opened = page.locator(".ranking details[open]")
    assert opened.locator("blockquote:visible").count() == 9
    assert opened.locator("mark").first.inner_text() == word.inner_text()


def test_a_phone_need_not_scroll_sideways(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
