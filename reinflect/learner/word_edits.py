"""Propose answers by replaying the word edits of training pairs on the query's source."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from reinflect.corpus.example import Example


def replay(example: Example, source: str) -> Iterator[str]:
    """Edit `source` as the example's source was edited, wherever the edits fit.

    Given `tan in bin` → `tan u bino'ob`, the source `yaan in xook` becomes `yaan u xooko'ob`.
    """
    old, new, words = (
        (text[:1].lower() + text[1:]).split() for text in (example.source, example.target, source)
    )
    place: dict[int, int] = {}
    for _, i, end, j, other_end in SequenceMatcher(None, old, words, autojunk=False).get_opcodes():
        place |= zip(range(i, end), range(j, other_end), strict=False)
    result = [[word] for word in words] + [[]]
    for tag, i, end, j, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        if any(n not in place for n in range(i, end)):
            return
        before, after = old[i:end], new[j:new_end]
        extra = max(0, len(after) - len(before))
        for n, word in enumerate(before):
            edited = _inflect(word, after[extra + n], words[place[i + n]]) if extra + n < len(after) else ""
            if edited is None:
                return
            result[place[i + n]] = [edited]
        result[place.get(i, len(words))][:0] = after[:extra]
    text = " ".join(word for slot in result for word in slot if word)
    yield text[:1].upper() + text[1:] if source[0].isupper() else text


def _inflect(old: str, new: str, word: str) -> str | None:
    if word == old:
        return new
    i, j, size = SequenceMatcher(None, old, new, autojunk=False).find_longest_match()
    prefix, suffix = old[:i], old[i + size :]
    if size < 2 or not word.startswith(prefix) or not word[len(prefix) :].endswith(suffix):
        return None
    return new[:j] + word[len(prefix) : len(word) - len(suffix)] + new[j + size :]
