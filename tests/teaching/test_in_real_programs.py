"""What we write, opened in Chromium, Anki and LibreOffice."""

import csv
import html
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from reinflect import read_table

pytestmark = pytest.mark.heavy


@pytest.fixture
def page(lesson):
    from playwright.sync_api import sync_playwright

    address = lesson("e.html", "--unchecked").as_uri()
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        events = []
        page.on("pageerror", lambda error: events.append(error))
        page.on("request", lambda request: events.append(request.url))
        page.goto(address)
        yield page
        assert events == [address]


def answer(exercise, *typed):
    for box, text in zip(exercise.locator("input").all(), typed, strict=True):
        box.fill("")
        box.press_sequentially(text)
    box.press("Enter")
    return exercise.get_attribute("data-result")


def test_the_page_checks_typed_answers(page, lesson):
    first, question, hostile, _ = page.locator("#transform li").all()
    assert answer(first, "Ne' tala'") == "wrong"
    assert answer(first, "Pe ne' talamo") == "almost"
    assert answer(first, " pe\u0308\u0300 ne’  talàmo̠") == "right"
    assert answer(question, "Yo canto") == "almost"
    assert answer(hostile, lesson.hostile) == "right"
    assert hostile.locator(".source").inner_text() == "</script><img src=x>"
    gaps = page.locator("#fill li").first
    assert answer(gaps, "talàmo̠", "Pë̀") == "wrong"
    assert answer(gaps, "Pë̀", "talàmo̠") == "right"
    assert page.inner_text("#score") == "3"


def test_a_letters_button_types_at_the_caret(page):
    box = page.locator("#fill input").first
    box.press_sequentially("P!")
    box.press("ArrowLeft")
    page.get_by_role("button", name="ë̀", exact=True).click()
    page.keyboard.type("x")
    assert box.input_value() == "Pë̀x!"


def test_the_key_shows_only_in_print(page):
    assert "talàmo̠" not in page.inner_text("body")
    page.locator(".show").first.click()
    page.emulate_media(media="print")
    assert "talàmo̠" not in page.inner_text("#transform") and "Pë̀ ne' talàmo̠." in page.inner_text("#key")
    assert page.locator("#key").is_visible() and not page.locator("button:visible").count()


def test_a_second_import_into_anki_updates_the_first(lesson):
    from anki.collection import Collection, ImportAnkiPackageRequest

    collection = Collection(str(Path("collection.anki2").resolve()))

    def imported():
        path = lesson("e.apkg", "--unchecked")
        collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(path)))
        sides = (collection.get_card(id).answer() for id in collection.find_cards(""))
        return [html.unescape(re.sub("<[^>]*>", "", side)) for side in sides]

    first = imported()
    assert len(first) == collection.note_count() == 7
    assert sum(lesson.hostile in side for side in first) == 2
    assert len(collection.find_notes("tag:unchecked")) == 2
    [cloze] = collection.find_cards('"note:reinflect fill" img')
    assert "w:" not in html.unescape(re.sub("<[^>]*>", "", collection.get_card(cloze).question()))
    Path("rows.tsv").write_text(Path("rows.tsv").read_text().replace("\t\tTú bailas", "\tVos bailás\t"))
    time.sleep(1.1)  # Anki updates a note only from a newer one, and counts in seconds.
    second = imported()
    assert len(second) == collection.note_count() == 7
    assert sum("Vos bailás" in side for side in second) == 2 and "Not checked" not in "".join(second)
    assert not collection.find_notes("tag:unchecked")
    collection.close()


def test_libreoffice_opens_the_workbooks_and_its_copy_reads_back(cli, lesson):
    def convert(path, to):
        profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", "saved", path]
        subprocess.run(command, check=True, capture_output=True)

    convert(lesson("e.xlsx"), "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false,false,false,3")
    [key] = Path("saved").glob("*.csv")
    assert [row[1] for row in csv.reader(key.read_text().splitlines())][1:] == [
        "Pë̀ ne' talàmo̠.",
        "¿Yo canto?",
        lesson.hostile,
    ]
    Path("in.tsv").write_text(
        "Source\tChange\n'a 007\tTYPE:NEG\n=1+1\tTYPE:NEG\n007\tTYPE:NEG\nNA\tTYPE:NEG\n"
    )
    assert cli("ask", "--train", "rows.tsv", "--input", "in.tsv", "--output", "sheet.xlsx").code == 0
    convert("sheet.xlsx", "xlsx")
    assert read_table("saved/sheet.xlsx").rows == read_table("sheet.xlsx").rows
