"""Make docs/report.png from the sample. Needs playwright, and Chromium on the PATH."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from reinflect import SAMPLE, submit

# The whole page is too long for a picture: keep the scores, the errors and the first rows with one.
EXCERPT = """
    section:not(#scores, #errors, #rows), #errors .note, #more, .exports, figure button,
    article:nth-child(n + 4 of article:not([hidden])) { display: none }
    body { padding: 1.2rem 1.5rem } h2 { margin-top: 1.1rem } #filters { position: static }
"""


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = submit(SAMPLE, out=folder).report
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 600}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        page.select_option("#kind", "any error")
        page.add_style_tag(content=EXCERPT)
        page.screenshot(path=Path(__file__).with_name("report.png"), full_page=True)


if __name__ == "__main__":
    main()
