"""The real server, in Chromium."""

import random
import shutil
import threading
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from reinflect import read_table
from reinflect.grammar.reading import read_grammar
from reinflect.studio.spanish import spanish
from reinflect.teaching.project.intake import add_files, read_dropped
from reinflect.teaching.project.store import Project
from tests.studio import running

pytestmark = pytest.mark.heavy

HOSTILE = "<img src=x onerror=alert(1)> {{7*7}} \"'&amp;"
DROP = """(target, [name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
SCREENS = ("start", "examples", "tags", "sentences", "review", "disagreements", "lessons", "history")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def studio(browser):
    """The tabs close before the server stops, or a request of theirs might fail and count as a fault."""

    @contextmanager
    def serve():
        with running.studio() as server:
            yield server
            for page in browser.contexts[0].pages:
                page.close()

    return serve


@pytest.fixture
def visit(browser):
    """Open a tab. Any console message, script error or outside request fails the test."""
    faults = []

    def open_tab(server, speaker="A", locale="en", width=1280):
        if not browser.contexts:
            browser.new_context(locale=locale, viewport={"width": width, "height": 900})
        page, origin = browser.contexts[0].new_page(), server.address.partition("/?")[0]
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        page.goto(server.address)
        page.fill("#speaker", speaker)
        page.press("#speaker", "Enter")
        return page

    open_tab.faults = faults
    yield open_tab
    browser.contexts[0].close()
    assert not faults


def prepare(rows):
    with closing(Project(Path("project.reinflect"))) as project, project.transaction():
        add_files(project, [read_dropped("rows.tsv", f"Source\tChange\tTarget\n{rows}".encode())])


def press(page, *keys):
    """The last key sends a form. Wait until the page has moved on."""
    main = page.query_selector("main")
    for key in keys:
        page.keyboard.press(key)
    main.wait_for_element_state("hidden")


def activate(page, selector):
    """Reach it by Tab alone, and press Enter. It is looked up at each step, since the page may renew it."""
    wanted = page.locator(selector).first
    for _ in range(300):
        if wanted.evaluate("element => element === document.activeElement"):
            break
        page.keyboard.press("Tab")
    else:
        pytest.fail(f"Tab does not reach {selector}")
    if wanted.get_attribute("href"):
        with page.expect_navigation():
            page.keyboard.press("Enter")
    else:
        press(page, "Enter")


def correct(page, text):
    page.keyboard.press("e")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
    press(page, "Enter")


def drop(page, selector, name, text):
    main = page.query_selector("main")
    page.locator(selector).evaluate(DROP, [name, text])
    main.wait_for_element_state("hidden")


def download(page, selector):
    with page.expect_download() as started:
        page.click(selector)
    started.value.save_as(started.value.suggested_filename)
    return Path(started.value.suggested_filename)


@pytest.mark.parametrize(("locale", "width"), [("en", 1280), ("es", 768)])
def test_from_the_sample_to_a_checked_lesson(studio, visit, locale, width):
    def said(english):
        return spanish()[english] if locale == "es" else english

    with studio() as server:
        page = visit(server, locale=locale, width=width)
        activate(page, f"text={said('Use the sample')}")
        assert page.locator("#status progress").is_visible() and "token" not in page.url
        drop(page, "body", "mine.csv", "Oración;Cambio;Resultado\nYo canto.;TPYE:NEG;Yo no canto.\n")
        activate(page, ".figures .warning")
        assert "TYPE:NEG" in page.inner_text(".finding")
        page.fill(".warning [name=change]", "TYPE:NEG")
        press(page, "Enter")
        assert not page.locator(".finding").count()

        activate(page, "nav [href=tags]")
        page.fill(f"[aria-label='TENSE:FUT_SIM, {locale}']", "mañana")
        press(page, "Enter")
        activate(page, "nav [href=sentences]")
        for change in ("TENSE:FUT_SIM", "TENSE:FUT_SIM, TYPE:NEG"):
            page.fill("textarea", "Ella tiene maíz. = She has corn.")
            page.fill("[name=change]", change)
            press(page, "Enter")
        activate(page, ".sentence a")
        activate(page, "#paradigm a")
        page.wait_for_selector("#options mark")
        page.wait_for_selector("[data-busy]", state="detached")
        page.reload()
        assert (
            page.inner_text(".translation") == "She has corn."
            and page.inner_text(".instruction b") == "mañana"
        )
        page.keyboard.press("Shift+Digit2")
        assert page.input_value("#correction [name=target]") == page.get_attribute("[data-key='2']", "value")
        page.keyboard.press("Escape")
        page.keyboard.press("e")
        assert page.input_value("#correction [name=target]") == page.get_attribute("[data-key='1']", "value")
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type("Ella tendrá mai")
        press(page, "ArrowDown", "z", ".", "Enter")
        assert "Ella tendrá maíz." in page.inner_text("#saved")
        page.wait_for_selector("[data-key='1'][value='Ella no tendrá maíz.']")
        assert [page.locator(f"#paradigm .{state}").count() for state in ("checked", "guessed")] == [1, 1]
        press(page, "0")
        press(page, "z")
        page.wait_for_selector("[data-waiting]", state="detached")
        page.wait_for_timeout(600)
        press(page, "1")
        assert page.locator("#paradigm .checked").count() == 2

        activate(page, "nav [href=review]")
        skipped = page.get_attribute("#question", "data-address")
        press(page, "s")
        assert page.get_attribute("#question", "data-address") != skipped

        activate(page, "nav [href=lessons]")
        page.click(f"text={said('Only some sentences')}")
        page.get_by_label("Ella tiene maíz.").check()
        page.wait_for_selector("iframe[src*='sentence=']")
        preview = page.frame_locator("iframe")
        preview.locator(".exercise #letters").wait_for(state="attached")  # Its script has run.
        preview.locator("textarea").first.fill("Ella tendrá maíz.")
        preview.locator("textarea").first.press("Enter")
        assert preview.locator("#score").inner_text() == "1" and preview.locator(".exercise").count() == 4
        for format in ("html", "moodle"):
            assert "Ella no tendrá maíz." in download(page, f"[href^='lesson/{format}']").read_text()
        assert all(
            zipfile.is_zipfile(download(page, f"[href^='lesson/{name}']")) for name in ("xlsx", "anki")
        )

        for screen in SCREENS:
            activate(page, f"nav [href={screen}]")
            assert page.get_attribute("html", "lang") == locale
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        with page.expect_navigation():
            page.click("#language")
        assert page.inner_text("h1") == ("Historial" if locale == "en" else "History")


def test_from_nothing_with_text_that_stays_text(studio, visit):
    with studio() as server:
        page = visit(server, speaker=HOSTILE)
        activate(page, "text=Type examples")
        for name, text in {"source": HOSTILE, "change": "<i>", "target": f"{HOSTILE} e"}.items():
            page.fill(f"#new-row [name={name}]", text)
        page.wait_for_selector("#letters button")
        press(page, "ArrowUp", "ArrowRight", "Enter", "Enter")
        assert page.input_value("#rows [name=target]") == f"{HOSTILE} eʔ"
        activate(page, "nav [href=sentences]")
        page.fill("textarea", f"{HOSTILE} 2 = {HOSTILE}")
        activate(page, "button.primary")
        for screen in SCREENS:
            activate(page, f"nav [href={screen}]")
            assert not page.locator("main img").count()
            if screen in ("sentences", "review", "history"):
                assert HOSTILE in page.inner_text("main")


def test_two_tabs_keep_both_answers_and_both_can_be_right(studio, visit):
    prepare("na kelo\tNEG\t\n")
    with studio() as server:
        one, two = visit(server, "A"), visit(server, "B")
        correct(one, "ma na kelo")
        correct(two, "mo na kelo")
        activate(one, "nav [href=disagreements]")
        assert [text[0] for text in one.locator(".side").all_inner_texts()] == ["A", "B"]
        activate(one, "text=Both are right")
        activate(one, "nav [href=start]")
        table = read_table(download(one, "[href='export/rows.xlsx']"))
        assert table.column("Target") == ["ma na kelo", "mo na kelo"] and table.column("Speaker") == [
            "A",
            "A",
        ]
        activate(one, "nav [href=history]")
        activate(one, "main .row button")
        assert one.inner_text("nav [href=disagreements] .count") == "1"
        activate(one, "text=Bring back")
        assert not one.locator("nav .count").count()


def test_a_wrong_file_can_be_removed_and_another_project_begun(studio, visit):
    prepare("na palo\tNEG\tma na palo\nna kelo\tNEG\t\n")
    with studio() as server:
        page = visit(server)
        activate(page, "nav [href=examples]")
        activate(page, "#slips")
        page.wait_for_selector("text=Rows that the program doubts: 0")
        activate(page, "nav [href=start]")
        page.on("dialog", lambda dialog: dialog.accept())
        activate(page, "[action=remove-file] button")
        assert page.locator("text=Use the sample").is_visible()
        page.fill("[name=title]", "Guaraní")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        assert page.inner_text(".brand bdi") == "Guaraní" and Path("Guaraní.reinflect").exists()


@pytest.mark.parametrize("locale", ["en", "es"])
def test_a_grammar_is_shown_used_exported_and_removed(studio, visit, locale):
    def understood():
        return page.locator("#grammar b + p").all_inner_texts()

    prepare("palo\tTYPE:NEG\tmapalo\nkelo\tTENSE:FUT\t\n")
    with studio() as server:
        page = visit(server, locale=locale)
        activate(page, "nav [href=start]")
        affixes = "Casilla,Forma,Etiquetas\nneg,ma-,TYPE:NEG\nraíz,,\ntiempo,-tik,TENSE:FUT\n"
        drop(page, "body", "affixes.csv", affixes)
        drop(page, ".drop:has(#grammar-file) p", "verbs.csv", "Verb,Present,Past\npalo,na palo,na paloke\n")
        assert (
            understood()
            == {
                "en": ["An affix table. Forms: 2", "A lexicon. Entries: 1"],
                "es": ["Una tabla de afijos. Formas: 2", "Un léxico. Entradas: 1"],
            }[locale]
        )
        page.wait_for_selector("#sheet button:enabled")
        assert len(read_grammar(download(page, "[href='export/grammar.xlsx']"))) == 2
        activate(page, "nav [href=review]")
        page.wait_for_selector("[data-key='1'][value=kelotik]")
        activate(page, "nav [href=start]")
        page.on("dialog", lambda dialog: dialog.accept())
        activate(page, "#grammar button")
        assert len(understood()) == 1
        activate(page, "nav [href=review]")
        page.wait_for_selector("[data-key='1']:not([value=kelotik])")


@pytest.mark.parametrize("answer", [lambda route: route.abort(), lambda route: None], ids=["lost", "late"])
def test_the_letter_bar_works_when_the_projects_own_letters_do_not_arrive(studio, visit, answer):
    with studio() as server:
        page = visit(server)
        page.route("**/letters", answer)
        activate(page, "nav [href=examples]")
        page.press("#new-source", "ArrowUp")
        page.keyboard.press("Enter")
        assert page.input_value("#new-source") == "ʼ"
    visit.faults[:] = [fault for fault in visit.faults if "net::ERR_" not in str(fault)]


def test_killing_the_server_loses_no_answer_that_was_shown_as_saved(studio, visit):
    prepare("".join(f"na kelo {number}.\tNEG\t\n" for number in range(600)))
    rng, shown = random.Random(0), set()
    for _ in range(20):
        with studio() as server:
            page = visit(server)
            # Counting from an answer keeps the number of answers within bounds at any speed.
            killer, count = threading.Timer(rng.uniform(0, 0.3), server.kill), len(shown) + rng.randint(1, 3)
            while not page.inner_text("#notice"):
                text = f"ma {page.inner_text('.source')}"
                page.keyboard.press("e")
                page.fill("#correction [name=target]", text)
                page.keyboard.press("Enter")
                saved = page.locator("#saved", has_text=f"→ {text}")
                saved.or_(page.locator("#notice.problem")).wait_for()
                if saved.count():
                    shown.add(text)
                    if len(shown) == count:
                        killer.start()
            assert page.input_value("#correction [name=target]") == text
        with closing(Project(Path("project.reinflect"))) as project:
            assert shown <= {target for row in project.rows for target in row.targets}
    visit.faults[:] = [fault for fault in visit.faults if "net::ERR_" not in str(fault)]
