"""Make docs/studio.png from the sample: `python -m docs.studio_screenshot`. Needs playwright and Chromium."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.studio.running import studio


def main() -> None:
    with (
        TemporaryDirectory() as folder,
        studio(f"{folder}/Spanish.reinflect") as server,
        sync_playwright() as p,
    ):
        browser = p.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 890}, device_scale_factor=1.5)
        page.set_default_timeout(60_000)
        page.goto(server.address)
        page.fill("#speaker", "Speaker 1")
        page.click("text=Use the sample")
        page.wait_for_selector("text=Your project")
        page.click("nav >> text=Sentences")
        page.fill("textarea", "Ella prepara el maíz. = She prepares the corn.")
        page.click("button:text('Add sentences')")
        page.click("text=She prepares the corn.")
        page.wait_for_selector("#options mark")
        for target in ("Ella no prepara el maíz.", "Tú preparas el maíz.", "¿Ella prepara el maíz?"):
            page.wait_for_selector("[data-busy]", state="detached")
            page.click(f"#paradigm .guessed:has-text('{target}') >> nth=0")
            page.click(f"button[value='{target}']")
            page.wait_for_selector(f"#saved:has-text('{target}')")
        page.click("#paradigm .guessed >> nth=-1")
        page.wait_for_selector("[data-busy]", state="detached")
        page.mouse.move(0, 0)
        page.screenshot(path=Path(__file__).with_name("studio.png"))


if __name__ == "__main__":
    main()
