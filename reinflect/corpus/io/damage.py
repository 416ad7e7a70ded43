"""Find cells that were spoilt in saving: a word in the wrong encoding, or a tag in its neighbour's cell."""

import re
from collections.abc import Iterator, Sequence

from reinflect.corpus.example import Change
from reinflect.corpus.io.header import are_tags, is_named_tag

_AS_WINDOWS = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)}
_BYTES = {character: byte for byte, character in _AS_WINDOWS.items()}
_FOLLOWERS = "".join(_AS_WINDOWS[byte] for byte in range(0x80, 0xC0))
"""What the later bytes of a UTF-8 letter look like in Windows-1252."""
_CLOSERS = "’”»…´¸\xa0"
_ORDINARY = _CLOSERS + "‘“«–—¹²³·\xadšžœŠŽŒŸƒ"
"""The followers that real words have after an accented letter: `VÍŠ`, `É¸`, `está…”`."""
_PAIR = re.compile(f"[Â-ô][{_FOLLOWERS}]")
_ODD_PAIR = re.compile(f"[a-z][Â-Þ]|[ÂÃ][^{_CLOSERS}]|[ÄÅ][¹²³«“–—](?=[a-z])|(?![{_ORDINARY}])[{_FOLLOWERS}]")
_LOST = re.compile("[\ufffd\x80-\x84\x86-\x9f]")
_MAC_ROMAN = re.compile(r"(?<=\w)[‡‰]|(?<=[a-z])(?:[ŽŸ]|[™‹›„ˆ˜][a-z])|(?<!\S)[ÀÁ][A-Z][a-z]")
"""Mac Roman's á, â, é, ü, ô, ã, õ, Ñ, à, ò, ¿ and ¡, where Windows-1252's characters make no sense."""


def garbled_word(text: str) -> str | None:
    """`dibujÃ³` is UTF-8 that was read as Windows-1252, and `est‡` is Mac Roman that was."""
    if text.isascii() or not (_PAIR.search(text) or _LOST.search(text) or _MAC_ROMAN.search(text)):
        return None
    for word in text.split(" "):
        if _LOST.search(word) or (_ODD_PAIR.search(word) and _is_utf_8(word)):
            return word
        if _MAC_ROMAN.search(word) and set(text) <= _BYTES.keys():
            return word
    return None


def _is_utf_8(word: str) -> bool:
    try:
        bytes(map(_BYTES.__getitem__, word)).decode()
    except KeyError, UnicodeDecodeError:
        return False
    return True


def stray_tags(changes: Sequence[str], neighbours: Sequence[str], others: Sequence[str]) -> Iterator[int]:
    """The rows whose cell beside the change is one more tag. `others` is the other column of sentences."""
    known = {tag.partition(":")[0] for text in set(changes) for tag in Change.parse(text)}
    suspects = [
        index
        for index, (cell, other) in enumerate(zip(neighbours, others, strict=True))
        if " " not in cell.strip() and are_tags(cell) and are_tags(changes[index]) and not other.isupper()
    ]
    are_most = 2 * sum(neighbours[index].isupper() for index in suspects) > len(changes)
    for index in suspects:
        cell = neighbours[index]
        name, colon, _ = cell.strip().upper().partition(":")
        if colon:
            is_tag = is_named_tag(cell) or (name in known and ":" in changes[index])
        else:
            # `NA` and `007` are text, and `usa` may become `USA`.
            is_tag = cell.isupper() and name not in ("NA", "N/A") and name[:2] != others[index][:2].upper()
            is_tag = is_tag and (cell.startswith(" ") or name in known or are_most)
        if is_tag:
            yield index
