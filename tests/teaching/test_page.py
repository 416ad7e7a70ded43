"""The exercise page, in Chromium."""

import shutil
from pathlib import Path

import pytest

from reinflect import export_exercises

pytestmark = pytest.mark.heavy

ROWS = (
    "Ne' tala'.|TYPE:NEG|Pë̀ ne' talàmo̠.",
    "Yo canto.|TENSE:PAST|Yo canté.",
    "Yo bailo.|TENSE:PAST|Yo bailé.",
)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    page = browser.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    yield page
    page.close()
    assert not faults


def open_lesson(page, *rows, name="e.html"):
    Path("in.tsv").write_text("\n".join(["Source|Change|Target", *rows]).replace("|", "\t"))
    export_exercises("in.tsv", name)
    page.goto(Path(name).resolve().as_uri())
    return page.locator(".exercise").all()


def answer(exercise, *typed):
    for box, text in zip(exercise.get_by_role("textbox").all(), typed, strict=True):
        box.fill(text)
    box.press("Enter")
    return exercise.get_attribute("data-result")


def typed(page):
    return [box.input_value() for box in page.locator("#transform textarea").all()]


@pytest.mark.parametrize(
    ("row", "results"),
    [
        (ROWS[0], {"Ne' tala'": "wrong", "Pe ne' talamo": "almost", " pe\u0308\u0300 ne’  talàmo̠": "right"}),
        ("ka|X|ka\u0320\u0300 n\u0320", {"kà\u0331 ṉ": "right", "kà n": "almost"}),
        ("Táan a bin|X|Táan wáaj a bin", {"¿Táan wáaj a bin?": "right", "Táan wáaj a bin ?": "right"}),
        ("Yo canto.|X|¿Yo canto?", {"Yo canto": "almost", "yo canto?": "right"}),
        ("¿Yo canto?|X|Yo canto.", {"¿Yo canto?": "almost", "yo canto": "right"}),
        ("ka?a|X|ka?amu", {"ka?amu?": "almost"}),
        ("Işık yandı.|X|Işık yanmadı.", {"ışık yanmadı": "right", "işık yanmadı": "wrong"}),
        ("O geldi.|X|İkimiz geldik.", {"ikimiz geldik": "right", "ıkimiz geldik": "wrong"}),
        ("I sing.|X|I sang.", {"i sang": "right"}),
    ],
)
def test_the_page_checks_typed_answers(page, row, results):
    first = open_lesson(page, row)[0]
    assert {text: answer(first, text) for text in results} == results


def test_gaps_are_checked_in_order_and_text_stays_text(page, lesson):
    page.goto(lesson("e.html").as_uri())
    hostile, gaps = page.locator("#transform li").nth(2), page.locator("#fill li").first
    assert answer(hostile, lesson.hostile) == "right"
    assert hostile.locator(".source").inner_text() == "</script><img src=x>"
    assert (answer(gaps, "talàmo̠", "Pë̀"), answer(gaps, "Pë̀", "talàmo̠")) == ("wrong", "right")
    assert page.inner_text("#score") == "2"


def test_a_letter_goes_to_the_caret_of_its_own_gap_by_mouse_and_by_keyboard(page):
    box = open_lesson(page, *ROWS)[3].get_by_role("textbox").first
    box.press_sequentially("P!")
    box.press("ArrowLeft")
    page.get_by_role("button", name="ë̀", exact=True).click()
    for key in ("x", "ArrowDown", "ArrowRight", "Enter", "y"):
        page.keyboard.press(key)
    assert box.input_value() == "Pë̀xéy!"


def test_neither_a_letter_nor_showing_the_answer_takes_an_earned_point(page):
    second = open_lesson(page, *ROWS)[1]
    second.get_by_role("textbox").fill("Yo canté")
    second.get_by_role("button", name="Check").click()
    page.get_by_role("button", name="é", exact=True).click()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    second.get_by_role("button", name="Show answer").click()
    assert typed(page) == ["", "Yo canté", "éà"] and page.inner_text("#score") == "1"


def test_work_outlives_a_reload_and_mistakes_can_be_tried_again(page):
    first, second, third, *_ = open_lesson(page, *ROWS)
    answer(first, "no")
    second.get_by_role("button", name="Show answer").click()
    answer(third, "Yo bailé")
    page.reload()
    assert answer(second, second.locator(".solution").inner_text()) == "copied"
    assert typed(page) == ["no", "Yo canté.", "Yo bailé"] and page.inner_text("#score") == "1"
    page.get_by_role("button", name="Retry mistakes (2)").click()
    assert page.locator(".exercise:visible").count() == 2 and "canté" not in page.inner_text("main")
    assert typed(page) == ["", "", "Yo bailé"] and answer(second, "yo canté") == "right"
    page.get_by_role("button", name="Back to all").click()
    assert page.locator(".exercise:visible").count() == 6 and page.inner_text("#score") == "2"


def test_work_belongs_to_one_page_and_can_be_erased(page):
    answer(open_lesson(page, *ROWS)[0], "no")
    open_lesson(page, *ROWS, name="other.html")
    assert not any(typed(page))
    open_lesson(page, *ROWS)
    assert any(typed(page))
    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_role("button", name="Start over").click()
    assert not any(typed(page))


def test_the_page_works_where_storage_is_refused(page):
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })")
    assert answer(open_lesson(page, *ROWS)[1], "Yo canté") == "right"


def test_a_phone_hides_no_letter_and_no_part_of_an_answer(page):
    page.set_viewport_size({"width": 360, "height": 640})
    long = " ".join(f"k{vowel}{mark}" for vowel in "aeiouëö" for mark in "\u0300\u0301\u0302\u0320\u0303")
    for exercise in open_lesson(page, f"ka b|X|{long} b"):
        exercise.get_by_role("textbox").fill(long)
        exercise.get_by_role("button", name="Show answer").click()
        parts = page.locator("html, #letters").or_(exercise.locator("textarea, .solution"))
        assert (
            parts.evaluate_all(
                """parts => parts.map(part => part.scrollWidth <= part.clientWidth
                && (part.matches("html") || part.scrollHeight <= part.clientHeight))"""
            )
            == [True] * 4
        )


def test_stacked_marks_are_drawn_by_the_font_in_the_page(page):
    open_lesson(page, "Pë̀ talàmo̠ ɛ̃́ ṈȻ|X|a b")
    page.evaluate("document.fonts.ready")
    page.screenshot()  # Only text that has been drawn has fonts.
    tools = page.context.new_cdp_session(page)
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    tools.send("CSS.enable")
    source = tools.send("DOM.querySelector", {"nodeId": root, "selector": ".source"})
    assert [font["isCustomFont"] for font in tools.send("CSS.getPlatformFontsForNode", source)["fonts"]] == [
        True
    ]


def test_the_worksheet_and_the_key_print_apart_and_without_typed_answers(page):
    first, *_ = open_lesson(page, *ROWS)
    assert "talàmo̠" not in page.inner_text("body")
    answer(first, "mine")
    first.get_by_role("button", name="Show answer").click()
    page.get_by_role("button", name="Retry mistakes").click()
    page.evaluate("() => { window.print = () => {}; }")  # The dialog stays open, as it were.
    page.get_by_role("button", name="Print answer key").click()
    page.emulate_media(media="print")
    assert "Pë̀ ne' talàmo̠." in page.inner_text("body") and "Yo canto." not in page.inner_text("body")
    page.pdf()
    assert "talàmo̠" not in page.inner_text("body") and page.locator(".exercise:visible").count() == 6
    assert not page.locator("button:visible, textarea:visible").count()
