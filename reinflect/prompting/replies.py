"""Find the answer in a model's reply, and restore the training data's spelling."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from reinflect.corpus.spelling import Spelling
from reinflect.llm.errors import is_error_message
from reinflect.llm.model import Reply
from reinflect.prompting.csv_prompt import Prompt
from reinflect.prompting.prose import marked_answer, whole_lines

LIKE_THE_SOURCE = 55
"""The similarity, out of 100, from which a line is taken for a form of the source."""
THE_SOURCE_AGAIN = 75
"""The similarity from which a row's first column is taken for the source, miscopied."""
FAMILIAR = 0.45
"""The share of a line's letter trigrams that the prompt must hold for it to pass as the same language."""
FOREIGN = 0.25
"""Below this share, several words in plain ASCII are a message from the service, not a rare form."""

_FENCE = re.compile(r"```(?:\w*[ \t]*$)?", re.MULTILINE)
_HEADER = re.compile(r"\W*(id\W+)?source\W+change\W+target\W*|[-|: ]*", re.IGNORECASE)
_LABEL = re.compile(
    r"(?:.*\b(?:answer|target|output|result|prediction|respuesta|third column)\b[\w ]{0,30}?"
    r"(?:\*\*)?(?::|\b(?:is|be)\b(?:\*\*)?:?)(?:\*\*(?= ))?|.*(?:->|=>|→|⇒))\s*",
    re.IGNORECASE,
)
_OTHER_COLUMN = re.compile(r"\W*(source|change)\W*:", re.IGNORECASE)
_CHAT = re.compile(
    r"\b(?:sure|certainly|okay|of course|here(?= is| it| are| you|['’]s)|sorry|apologi[sz]e|cannot|can['’]t"
    r"|unable|unknown|unclear|don['’]t know|please|based on|examples?|explanation|sentence|column)\b"
    r"|^\W*(?:ok|error|overloaded|unauthori[sz]ed|forbidden|timeout|null|none|undefined|n/a)\W*$"
)
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f]")
_TAG = re.compile(r"[A-Z\[\]]+:[A-Z\d_]+")
_BULLET = re.compile(r"^(?:[-*•>]|\d+[.)])\s+")
_GLOSS = re.compile(r"\s+(\([^()]*\)|\[[^\[\]]*\])\.?$")
_WRAPPERS = ("**", "**"), ("*", "*"), ("`", "`"), ('"', '"'), ("“", "”"), ("«", "»"), ("'", "'"), ("[", "]")
_SENTENCE_MARKS = ".,¿?¡!"


def parse_reply(reply: Reply, prompt: Prompt, spelling: Spelling) -> str | None:
    """The answer, or None if the reply holds none.

    A completed row for the query, or a labelled answer, beats a bare line, which may be a preamble.
    """
    if is_error_message(reply.text, prompt.text):
        return None
    lines = _FENCE.sub("\n", _CONTROL.sub("", whole_lines(reply))).splitlines()
    known = " ".join([prompt.query.source, *(f"{row.source} {row.target}" for row in prompt.exemplars)])
    if reply.may_be_thinking:
        lines = _opening(lines, prompt, known)
    offers = sorted(_offered(lines, prompt, spelling), key=lambda offer: not offer[0])
    last_resort = None
    for marked, offer in offers:
        answer = restore(offer, prompt.query.source, spelling)
        if answer and fuzz.ratio(answer.casefold(), prompt.query.source.casefold()) >= LIKE_THE_SOURCE:
            return answer
        if not any(map(str.isalnum, answer)) or _is_chat(answer, known):
            continue
        # A suppletive form, such as Bribri "Bùr" for "Ye' tö i búk", is like nothing in the prompt.
        short = _is_short(answer, prompt)
        familiarity = _familiarity(answer, known)
        if familiarity >= FAMILIAR or (marked and short):
            return answer
        is_message = familiarity < FOREIGN and " " in answer and answer.isascii()
        if short and not is_message:
            last_resort = last_resort or answer
    return last_resort


def parse_reasoned_reply(reply: Reply, prompt: Prompt, spelling: Spelling) -> str | None:
    """The marked answer. Reasoning that was cut short before one has none, whatever it quotes."""
    if marked := marked_answer(reply):
        return parse_reply(Reply(f"Answer:\n{marked}"), prompt, spelling)
    return None if reply.truncated else parse_reply(reply, prompt, spelling)


def _opening(lines: list[str], prompt: Prompt, known: str) -> list[str]:
    """The first line, if it could be an answer that the model then ran on from. Later ones may be drafts."""
    line = next((line.strip() for line in lines if not _HEADER.fullmatch(line)), "")
    is_row = any(tag in line for tag in prompt.query.change) and line.lstrip('"').startswith(
        prompt.query.source
    )
    is_bare = line != prompt.query.source and _is_short(line, prompt) and not _is_chat(line, known)
    return [line] if is_row or is_bare else []


def _offered(lines: list[str], prompt: Prompt, spelling: Spelling) -> Iterator[tuple[bool, str]]:
    """Each line's possible answer, and whether the reply marks it as one."""
    own = "|".join(map(re.escape, prompt.query.change))
    own_change = rf'(?:^|[,|])[\s"*]*(?:{own})(?:\s*[;,]\s*(?:{own}))*["*]*\s*(?:[,|]|$)'
    tags = {feature for row in prompt.exemplars for feature in row.change} | prompt.query.change.features
    # Only tags of an unusual shape are spelt out, so that most rows share one compiled pattern.
    shapes = [_TAG.pattern, *(re.escape(tag) for tag in sorted(tags) if not _TAG.fullmatch(tag))]
    any_change = re.compile(rf'(?:^|[,|])[\s"]*(?:{"|".join(shapes)})\s*[,;|]')
    others = {row.source for row in prompt.exemplars} - {prompt.query.source}
    colons = any(row.target.endswith(":") for row in prompt.exemplars)  # Some spellings mark length so.
    announced = False
    for raw in lines:
        line = spelling.apply(_unwrap(raw.strip(), prompt.query.source, ("**", "`")))
        line = line if _BULLET.match(prompt.query.source) else _BULLET.sub("", line)
        if _HEADER.fullmatch(line) or _OTHER_COLUMN.match(line):
            continue
        label = None if _LABEL.match(prompt.query.source) else _LABEL.match(line)
        line = line[label.end() :] if label else line
        if any(tag in line for tag in prompt.query.change) and (row := re.search(own_change, line)):
            repeated = line[: row.start()].strip('"| ')
            same_source = not repeated or fuzz.ratio(repeated, prompt.query.source) >= THE_SOURCE_AGAIN
            if same_source and repeated not in others and all(tag in row[0] for tag in prompt.query.change):
                yield True, line[row.end() :].strip("| ")
        elif line and not any_change.search(line) and (colons or not line.rstrip("*").endswith(":")):
            yield announced or bool(label), line
        announced = bool(label) and not line


def restore(text: str, source: str, spelling: Spelling) -> str:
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


def _is_chat(line: str, known: str) -> bool:
    """Whether it has a word of a preamble or a refusal, which the examples do not use themselves."""
    return bool(set(_CHAT.findall(line.casefold())) - set(_CHAT.findall(known.casefold())))


def _familiarity(line: str, known: str) -> float:
    text, known = f" {line} ".casefold(), f" {known} ".casefold()
    trigrams = [text[start : start + 3] for start in range(len(text) - 2)]
    return sum(trigram in known for trigram in trigrams) / len(trigrams)


def _is_short(line: str, prompt: Prompt) -> bool:
    sentences = [prompt.query.source, *(row.target for row in prompt.exemplars)]
    return len(line.split()) <= max(len(sentence.split()) for sentence in sentences) + 1
