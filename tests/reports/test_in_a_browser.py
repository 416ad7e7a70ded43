import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.reports.files import MARKUP, report, write

pytestmark = pytest.mark.heavy

TWO_FRAMES = (
    "async () => { await new Promise(requestAnimationFrame); await new Promise(requestAnimationFrame); }"
)


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(complaint))
        yield page
        assert (set(requests), complaints) == ({address()}, [])


def address():
    return Path("r.html").resolve().as_uri()


def shown(page):
    return page.locator("article:visible header small").all_inner_texts()


@pytest.mark.parametrize("width", [1280, 360])
def test_the_report_works_at_any_width(cli, data, page, width):
    write('<i>"/<u>-dev.tsv', [f"{MARKUP}\t<s>\t{MARKUP} x\t{MARKUP} y\t0.5"])
    report(cli, data / "recorded", '<i>"')
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(address())
    rows, answers = page.locator("article:visible"), page.locator(".answer:visible")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#scores svg text").first.bounding_box()["y"] < 800
    assert page.locator("#scores svg text").first.text_content() == "Accuracy"
    page.evaluate(TWO_FRAMES)  # The widths are observed when the page is drawn.
    assert page.locator("#errors .wider").is_visible() == (width == 360)

    page.select_option("#language", "maya")
    page.select_option("#system", "gpt-4-csv-prompt")
    page.select_option("#kind", "correct")
    page.press("#more", "Enter")
    assert rows.count() == answers.count() == round(0.5369 * 149)
    assert rows.nth(30).evaluate("row => row === document.activeElement")

    page.click('#errors a[data-language=bribri][data-system^=deepseek][data-kind="only encoding"]')
    assert (
        answers.count() == answers.filter(has=page.locator("del")).count() == round((0.2217 - 0.1887) * 212)
    )

    for links, answers_a_row in (
        ("#edits a", 1),
        ("[data-against^=mends]", 2),
        ("[data-against^=breaks]", 2),
    ):
        link = page.locator(links).first
        link.click()
        assert page.inner_text("#matches").startswith(f"{link.inner_text()} of")
        assert answers.count() == answers_a_row * rows.count()

    for name in ("#language", "#system", "#against"):
        page.select_option(name, "")
    page.fill("#search", "pus KAPE'")
    assert rows.count() > 0 and all("Pûs" in text for text in rows.all_inner_texts())
    page.fill("#search", "onerror")
    assert answers.locator("bdi").all_inner_texts() == [f"{MARKUP} y", f"{MARKUP} x"]
    assert page.locator("img, u, s").count() == 0

    with page.expect_download() as download:
        page.locator("[data-save]").first.click()
    assert "<u>" in "".join(ElementTree.parse(download.value.path()).getroot().itertext())
    button = page.locator("#signature [data-copy]")
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # The button's new label lasts only two seconds.
    button.click()
    assert "resamples:10000" in page.evaluate("getSelection().toString()")
    page.wait_for_selector("#signature [data-copy]:not(:text-is('Copy'))")
    page.clock.run_for(2000)
    page.wait_for_selector("#signature [data-copy]:text-is('Copy')")


TONES = [
    "kë\tPERSON:1_PL\tkë ya\tkë ya\t",
    "kë̀\tPERSON:1_PL_INC, TYPE:NEG\tkë̀ ya\tkë̀\t",
    "ke (x)\tTYPE:NEG, PERSON:1_PL\tke ya\tke ya\t",
]


def test_the_search_keeps_typed_accents_and_takes_tags_whole(cli, page):
    write("a.tsv", TONES)
    report(cli, "a.tsv")
    page.goto(address())
    for search, expected in {
        "ke": "123",
        "kë": "12",
        "kè": "2",
        "(x": "3",
        "person:1_pl": "13",
        "PERSON:1": "123",
        "PERSON:1_PL, TYPE:NEG": "3",
        "TYPE:NEG kë": "2",
    }.items():
        page.fill("#search", search)
        assert shown(page) == list(expected), search


def test_the_filters_and_the_rows_agree_after_back(cli, page):
    write("a.tsv", TONES)
    report(cli, "a.tsv")
    page.goto(address())
    page.select_option("#kind", "correct")
    page.click('#errors a[data-kind="source copied"]')
    page.goto("about:blank")
    for kind, rows in (("source copied", ["2"]), ("correct", ["1", "3"])):
        page.go_back()
        page.evaluate(TWO_FRAMES)  # Within one page, going back does not wait for its script.
        assert (page.input_value("#kind"), shown(page)) == (kind, rows)


def test_a_verdict_has_its_figure_beside_it(cli, page):
    assert cli("ablate", "--sample", "--system", "edit-trees", "--permutations", 2, "--out", "run").code == 0
    report(cli, "run")
    page.goto(address())
    assert "+0.00 [+0.0, +0.0]" in page.inner_text("#ablation tr:has-text('learns from the examples')")
