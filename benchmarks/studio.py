"""What the studio costs a speaker: `keystrokes`, `latency`, or by default both. Latency needs Chromium.

The dev targets stand in for the speaker, who edits as well as an editor's keys allow in every method. A chord
is one keystroke, a marked letter is one for the letter and one for each mark, and each row ends with Enter
unless one key answers it.
"""

import shutil
import statistics
import sys
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

import regex

from benchmarks import data_folder
from reinflect import Query, Table, read_table
from reinflect.corpus.spelling import normalize
from reinflect.corpus.training import TrainingSet
from reinflect.teaching.project.intake import Dropped, add_files
from reinflect.teaching.project.reviewing import changed_letters, give_answer, next_question, options
from reinflect.teaching.project.store import Project
from reinflect.teaching.project.suggester import Suggester
from reinflect.teaching.queries import AttestedChanges
from tests.studio.running import studio

LANGUAGES = ("bribri", "guarani", "maya", "nahuatl_omitlan")
METHODS = ("typing", "editing the source", "fixed sheet", "studio")
QUESTIONS, ANSWERS = 2000, 100
RUN = 5
"""So many answers go to the questions that the studio chooses, and then so many to one sentence."""


def official(language: str, split: str) -> Table:
    return read_table(data_folder() / f"americasnlp/2025/{language}-{split}.tsv")


def letters(text: str) -> list[str]:
    return regex.findall(r"\X", normalize(text))


def typing(text: str) -> int:
    return len(unicodedata.normalize("NFD", text))


def moves(text: Sequence[str], start: int, end: int, jumps: bool = True) -> int:
    """The fewest keys from one place to another: by letter, by word and, with `jumps`, Home and End."""
    spaces = [index for index, letter in enumerate(text) if letter == " "]
    reached, count = {start}, 0
    while end not in reached:
        for at in list(reached):
            word_start = max((space + 1 for space in spaces if space + 1 < at), default=0)
            word_end = min((space for space in spaces if space > at), default=len(text))
            steps = {at - 1, at + 1, word_start, word_end, *((0, len(text)) if jumps else ())}
            reached |= {step for step in steps if jumps or min(start, end) <= step <= max(start, end)}
        count += 1
    return count


def editing(text: str, target: str, caret: int | None = None) -> int:
    """Mend each difference in turn, from the left or from the right; or select all and type."""
    old, new = letters(text), letters(target)
    edits = [
        op[1:] for op in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if op[0] != "equal"
    ]
    totals = [1 + typing(target)]
    for order in (edits, edits[::-1]):
        now, at, total, shift = list(old), len(old) if caret is None else caret, 0, 0
        for start, end, first, last in order:
            start, end = start + shift, end + shift
            total += min(moves(now, at, a) + moves(now, a, b, False) for a, b in ((start, end), (end, start)))
            total += typing("".join(new[first:last]))
            now[start:end], at = new[first:last], start + last - first
            shift = len(now) - len(old) if order is edits else 0
        totals.append(total)
    return min(totals)


def in_studio(source: str, shown: Sequence[str], target: str) -> int:
    """One key picks. Otherwise one starts a correction, with the caret where the page puts it."""
    if target in map(normalize, shown):
        return 1
    costs = []
    for text in shown:
        pieces = changed_letters(source, text)
        ends = accumulate(len(regex.findall(r"\X", piece)) for piece, _ in pieces)
        caret = max((end for end, (_, is_new) in zip(ends, pieces, strict=True) if is_new), default=None)
        costs.append(editing(text, target, caret))
    return 1 + min(costs, default=editing(source, target)) + 1


def on_sheet(shown: Sequence[str], target: str) -> int:
    """A digit and Enter; or →, F2, a correction, Enter and ←; or the sentence typed out."""
    if target in map(normalize, shown[:3]):
        return 2
    return min([typing(target) + 1, *(editing(text, target) + 4 for text in shown[:1])])


def keystrokes(language: str, folder: Path) -> Counter[str]:
    dev, project = official(language, "dev"), Project(folder / language)
    unanswered = dev.with_columns({"Target": [""] * len(dev.rows)})
    targets = defaultdict(list)
    with project.transaction():
        add_files(project, [Dropped("train", official(language, "train")), Dropped("dev", unanswered)])
        for row in dev.examples():
            targets[project.question(row.query)].append(row.target)
    counts = Counter(rows=len(dev.rows))
    with closing(Suggester(project)) as suggester:
        suggester.wait()
        for question, own in targets.items():
            shown = [text for text, _ in options(question)]
            for target in own:
                counts["typing"] += typing(target) + 1
                counts["editing the source"] += editing(question.query.source, target) + 1
                counts["fixed sheet"] += on_sheet(shown, target)
        while targets:
            question = next_question(project.open_questions(), (), Counter()) or next(iter(targets))
            shown, own = [text for text, _ in options(question)], targets.pop(question)
            counts["studio"] += sum(in_studio(question.query.source, shown, target) for target in own)
            with project.transaction():
                give_answer(project, question, own, "speaker")
            suggester.notice()
            suggester.wait()
    return counts


def show_keystrokes(folder: Path) -> None:
    total: Counter[str] = Counter()
    print(f"{'':16}{'rows':>6}" + "".join(f"{method:>20}" for method in METHODS))
    for language in (*LANGUAGES, "all"):
        total += (counts := keystrokes(language, folder) if language in LANGUAGES else total.copy())
        cells = (f"{counts[method]} ({counts[method] / counts['typing']:.1%})" for method in METHODS)
        print(f"{language:16}{counts['rows']:6}" + "".join(f"{cell:>20}" for cell in cells), flush=True)


def make_maya_project(path: Path) -> None:
    """The dev and test sentences, each with as many changes as make up the count."""
    sources = sorted({row.source for split in ("dev", "test") for row in official("maya", split).queries()})
    train = official("maya", "train")
    attested, each = AttestedChanges(TrainingSet(train.examples())), QUESTIONS // len(sources) + 2
    known = set(train.queries())
    asked = [(s, str(c)) for s in sources for c in attested.likeliest(s, each) if Query(s, c) not in known]
    questions = Table("questions", ("Source", "Change"), tuple(asked[:QUESTIONS]), tuple(range(QUESTIONS)))
    with closing(Project(path)) as project:
        with project.transaction():
            add_files(project, [Dropped("train", train), Dropped("questions", questions)])
        assert len(project.open_questions()) == QUESTIONS
        with closing(Suggester(project)) as suggester:
            suggester.wait()


# From the key to the frame that shows the next question; and to the answered sentence being up to date: on
# the screen if the review keeps to that sentence, or else on the server.
TIME_AN_ANSWER = """async () => {
  const shown = document.querySelector("#question"), start = performance.now();
  const sentence = `review?of=${shown.querySelector("[name=question]").value}`;
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "1", bubbles: true }));
  if (document.body.ariaBusy !== "true") return null;  // The suggestions have only just changed.
  do await new Promise(requestAnimationFrame); while (shown.isConnected && document.body.ariaBusy === "true");
  if (shown.isConnected) throw new Error(document.querySelector("#notice").textContent);
  const next = performance.now() - start;
  const isWaiting = async () => location.search.includes("of=")
    ? document.querySelector("[data-waiting]")
    : (await (await fetch(sentence)).text()).includes("data-waiting");
  while (await isWaiting()) await new Promise((resolve) => setTimeout(resolve, 50));
  const updated = performance.now() - start;
  await (await fetch("/static/studio.css")).text();
  return [next, updated, performance.now() - start - updated];
}"""


def show_latency(folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    make_maya_project(path := folder / "maya.reinflect")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        with studio(path) as server:
            page.goto(server.address)
            page.wait_for_selector("[data-key='1']")
            print(f"Opening again, to a question with suggestions: {time.perf_counter() - start:.2f} s")
            page.fill("#speaker", "speaker")
            page.wait_for_selector("#status progress:indeterminate", state="detached", timeout=0)
            times = []
            for number in range(ANSWERS):
                if number and number % RUN == 0:
                    within = (
                        f"?of={page.input_value('#options [name=question]')}" if number // RUN % 2 else ""
                    )
                    page.goto(urljoin(page.url, f"review{within}"))
                page.wait_for_selector("[data-waiting]", state="detached")
                for _ in range(3):
                    page.wait_for_timeout(700)  # The quickest of speakers.
                    if timed := page.evaluate(TIME_AN_ANSWER):
                        break
                assert timed, page.inner_text("main")
                times.append(timed)
    peer = statistics.median(row[2] for row in times)
    for name, column in zip(
        ("Next question", "Updated suggestions", "Peer: a static file"), zip(*times, strict=True), strict=True
    ):
        median, high = statistics.median(column), statistics.quantiles(column, n=20)[-1]
        spread = f"95% {high:.0f}, worst {max(column):.0f}"
        print(f"{name}: median {median:.0f} ms ({median / peer:.1f} × peer), {spread}")


def main() -> None:
    with TemporaryDirectory() as folder:
        for name in sys.argv[1:] or ("keystrokes", "latency"):
            {"keystrokes": show_keystrokes, "latency": show_latency}[name](Path(folder))


if __name__ == "__main__":
    main()
