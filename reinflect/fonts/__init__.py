"""The font that pages carry with them, since common ones overprint stacked marks: `ë̀` looks like `ẽ`.

It is Noto Sans Regular 2.004, under the licence in `OFL.txt`, cut down to Latin letters, IPA and marks:

    pyftsubset NotoSans-Regular.ttf --no-hinting --name-IDs='*' --flavor=woff2 \\
        --unicodes=20-7E,A0-36F,1DC0-1DFF,1E00-1EFF,2010-2027,2070-209F,25CC,2C60-2C7F,A722-A725,A789-A78C
"""

import base64
from functools import cache
from pathlib import Path


@cache
def font_css() -> str:
    """CSS that holds the font, and sets `--font` for `font-family: var(--font)`.

    The page's Content-Security-Policy must allow `font-src data:`.
    """
    font = base64.b64encode(Path(__file__).with_name("NotoSans-Latin.woff2").read_bytes()).decode()
    return (
        "/* Noto Sans, copyright 2015 Google LLC, under the SIL Open Font License 1.1 */\n"
        f'@font-face {{ font-family: "Noto Sans Latin"; src: url(data:font/woff2;base64,{font}); }}\n'
        ':root { --font: "Noto Sans Latin", "Noto Sans", "Segoe UI", sans-serif; }\n'
    )
