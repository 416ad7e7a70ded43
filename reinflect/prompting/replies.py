"""Find the answer in a model's reply, and restore the training data's spelling."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from reinflect.corpus.spelling import Spelling
from reinflect.llm.model import Reply
from reinflect.prompting.csv_prompt import Prompt

LIKE_THE_SOURCE = 55
"""The similarity, out of 100, from which a line is taken for a form of the source."""
THE_SOURCE_AGAIN = 75
"""The similarity from which a row's first column is taken for the source, miscopied."""
FAMILIAR = 0.45
"""The share of a line's letter trigrams that the prompt must hold for it to pass as the same language."""

_FENCE = re.compile(r"```(?:\w*[ \t]*$)?", re.MULTILINE)
_HEADER = re.compile(r"\W*(id\W+)?source\W+change\W+target\W*|[-|: ]*", re.IGNORECASE)
_LABEL = re.compile(
    r"(?:.*\b(?:answer|target|output|result|prediction|respuesta|third column)\b[\w ]{0,30}?"
    r"(?:\*\*)?(?::|\b(?:is|be)\b(?:\*\*)?:?)(?:\*\*(?= ))?|.*(?:->|=>|→|⇒))\s*",
    re.IGNORECASE,
)
_OTHER_COLUMN = re.compile(r"\W*(source|change)\W*:", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[-*•>]|\d+[.)])\s+")
_GLOSS = re.compile(r"\s+(\([^()]*\)|\[[^\[\]]*\])\.?$")
_WRAPPERS = ("**", "**"), ("*", "*"), ("`", "`"), ('"', '"'), ("“", "”"), ("«", "»"), ("'", "'"), ("[", "]")
_SENTENCE_MARKS = ".,¿?¡!"


def parse_reply(reply: Reply, prompt: Prompt, spelling: Spelling) -> str | None:
    """The answer, or None if the reply holds none.

    A completed row for the query, or a labelled answer, beats a bare line, which may be a preamble.
    """
    # Half a sentence looks like an answer, so the line that the token limit cut is left out.
    text = reply.said.rpartition("\n")[0] if reply.truncated else reply.said
    lines = _FENCE.sub("\n", text).splitlines()
    found = list(_offered(lines, prompt, spelling))
    for _, text in sorted(found, key=lambda offer: not offer[0]):
        answer = _restore(text, prompt.query.source, spelling)
        if answer and _plausible(answer, prompt, alone=len(found) == 1):
            return answer
    return None


def _offered(lines: list[str], prompt: Prompt, spelling: Spelling) -> Iterator[tuple[bool, str]]:
    """Each line's possible answer, and whether the reply marks it as one."""
    own = "|".join(map(re.escape, prompt.query.change))
    own_change = re.compile(rf'(?:^|[,|])[\s"*]*(?:{own})(?:\s*[;,]\s*(?:{own}))*["*]*\s*(?:[,|]|$)')
    tags = {feature for row in prompt.exemplars for feature in row.change} | prompt.query.change.features
    any_change = re.compile(rf'(?:^|[,|])[\s"]*(?:{"|".join(map(re.escape, tags))}|[A-Z]+:[A-Z\d_]+)\s*[,;|]')
    others = {row.source for row in prompt.exemplars} - {prompt.query.source}
    announced = False
    for raw in lines:
        line = _BULLET.sub("", spelling.apply(_unwrap(raw.strip(), prompt.query.source, ("**", "`"))))
        if _HEADER.fullmatch(line) or _OTHER_COLUMN.match(line):
            continue
        label = None if _LABEL.match(prompt.query.source) else _LABEL.match(line)
        line = line[label.end() :] if label else line
        if row := own_change.search(line):
            repeated = line[: row.start()].strip('"| ')
            same_source = not repeated or fuzz.ratio(repeated, prompt.query.source) >= THE_SOURCE_AGAIN
            if same_source and repeated not in others and all(tag in row[0] for tag in prompt.query.change):
                yield True, line[row.end() :].strip("| ")
        elif line and not any_change.search(line) and not line.rstrip("*").endswith(":"):
            yield announced or bool(label), line
        announced = bool(label) and not line


def _restore(text: str, source: str, spelling: Spelling) -> str:
    """Peel off glosses, quotation marks, emphasis and punctuation that the data never uses."""
    foreign = "".join(
        mark for mark in _SENTENCE_MARKS if mark not in spelling.characters and mark not in source
    )
    before = None
    while text != before:
        before = text
        if not _GLOSS.search(source):
            text = _GLOSS.sub("", text)
        text = _unwrap(text.strip(foreign + " "), source)
    return text


def _unwrap(text: str, source: str, only: tuple[str, ...] = ()) -> str:
    for opening, closing in _WRAPPERS:
        if only and opening not in only:
            continue
        pattern = rf"{re.escape(opening)}(.+){re.escape(closing)}\.?"
        if match := re.fullmatch(pattern, text):
            if opening == '"' and '""' in match[1]:
                return match[1].replace('""', '"')
            if not source.startswith(opening):
                return match[1]
    return text


def _plausible(answer: str, prompt: Prompt, alone: bool) -> bool:
    """Tell an attempt at the language from chat such as "I cannot help with that"."""
    source, text = prompt.query.source.casefold(), answer.casefold()
    if fuzz.ratio(text, source) >= LIKE_THE_SOURCE:
        return True
    if alone and len(text.split()) <= len(source.split()) + 1:
        return any(character.isalpha() for character in text)
    known = f" {source} " + " ".join(f"{row.source} {row.target} " for row in prompt.exemplars).casefold()
    trigrams = [f" {text} "[start : start + 3] for start in range(len(text))]
    return sum(trigram in known for trigram in trigrams) >= FAMILIAR * len(trigrams)
