"""Cut the changed words out of a target."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from reinflect.corpus.words import Alphabet

BLANK = "_______"


@dataclass(frozen=True)
class Gaps:
    frame: tuple[str, ...]
    """The text before each gap, and after the last."""
    fillings: tuple[tuple[str, ...], ...]
    """Each right way to fill all the gaps."""

    def blanked(self) -> str:
        return BLANK.join(self.frame)


def find_gaps(source: str, targets: tuple[str, ...], alphabet: Alphabet) -> Gaps | None:
    """The words of the first target that the source lacks; None if it has none, or is a single word.

    `Tene' kin bin koolo'` → `Tene' ma' kin bin kooli'` leaves `Tene' ___ kin bin ___`. Neighbouring words
    share a gap. The other targets are right fillings too, where they fit the same frame.
    """
    pieces = alphabet.word.split(targets[0])
    old, new = (list(map(alphabet.lower, words)) for words in (alphabet.word.findall(source), pieces[1::2]))
    frame, filling, done = [], [], 0
    for action, _, _, start, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if action in ("replace", "insert"):
            frame.append("".join(pieces[done : 2 * start + 1]))
            filling.append("".join(pieces[2 * start + 1 : 2 * end]))
            done = 2 * end
    if not filling or len(new) == 1:
        return None
    frame.append("".join(pieces[done:]))
    others = (_fit(frame, target) for target in targets[1:])
    return Gaps(tuple(frame), (tuple(filling), *filter(None, others)))


def _fit(frame: list[str], target: str) -> tuple[str, ...] | None:
    # Each gap keeps its first fit, so a long sentence with many gaps cannot take exponential time.
    inner = "".join(f"(?>(.+?){re.escape(text)})" for text in frame[1:-1])
    match = re.fullmatch(f"{re.escape(frame[0])}{inner}(.+){re.escape(frame[-1])}", target)
    return match.groups() if match else None
