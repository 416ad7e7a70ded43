"""The English and Spanish words by which a grid's layout is known. Any other word is the user's own."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from reinflect.corpus.io.importers.form import as_tag

VERB, MEANING, ASIDE = "verb", "meaning", "aside"

_HEADINGS = {
    VERB: "verbs?|verbos?|infinitiv[eo]|lemm?a|lexem[ea]|root|ra[ií]z|stem|words?|palabras?|noun|sustantivo",
    MEANING: r"(translation|traducci[oó]n|gloss|glosa|meaning|significado)\b.*|english|ingl[eé]s|spanish"
    "|español|castellano",
    ASIDE: r"id|#|n[.oº°]+|not[ea]s?|comments?|comentarios?|observaciones|help|ayuda|(\w+ )?(type|class)"
    "|(tipo|clase)( .*)?",
}
_CATEGORY = re.compile(
    "(persona?|pronoun|pronombre|subject|sujeto|objec?to?|tense|tiempo|aspecto?|mood|modo|voice|voz|number"
    "|n[uú]mero|polarity|polaridad|cas[eo]|gender|g[eé]nero)s?"
)
# A person is a whole label: `yo` and `él/ella (formal)` are persons, and `yo canto` is a form.
_AND_OTHERS = r"( ?[/,] ?\w+\.?)*( \(.*\))?"
_VALUES = {
    "PERSONA": r"(yo|t[uú]|vos|usted(es)?|uds?\.?|[eé]l|ell[ao]s?|[nv]osotr[oa]s|\S+ persona\b.*)"
    + _AND_OTHERS,
    "PERSON": r"(i|you( all)?|he|she|it|we|they|[123][ ._]?(sg?|pl?|du?)\b.*|\S+ person\b.*)" + _AND_OTHERS,
    "TIEMPO": r".*\b(presente|pasado|pret[eé]rito|futuro|(im)?perfecto|condicional|imperativo)\b.*",
    "TENSE": r".*\b(present|past|preterite?|future|(im)?perfect|conditional|imperative|prs|pst|fut)\b.*",
    "POLARIDAD": "afirmativ[oa]|negativ[oa]",
    "POLARITY": "affirmative|negative",
}
_TAG = re.compile(r"([A-Z][\w\[\]]*):([^\s,;]+)")


def heading_of(cell: str) -> str | None:
    """`VERB`, `MEANING`, `ASIDE`, or the category that the cell names, in capitals."""
    folded = cell.lower().rstrip(" :")
    if _CATEGORY.fullmatch(folded):
        return as_tag(cell)
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, folded)), None)


@lru_cache(1024)
def category_of(label: str) -> str | None:
    """`Pasado` is a `TIEMPO`, and `TYPE:NEG` a `TYPE`."""
    if tag := _TAG.match(label):
        return tag[1]
    return next((name for name, pattern in _VALUES.items() if re.fullmatch(pattern, label.lower())), None)


def common_category(labels: Iterable[str]) -> str | None:
    """That of at least half of the labels."""
    counts = Counter(map(category_of, filter(None, dict.fromkeys(labels))))
    return next((name for name, count in counts.most_common() if name and 2 * count >= counts.total()), None)


def features_of(category: str, label: str) -> dict[str, str]:
    """A label is one value, unless it is written as tags: `TYPE:NEG, PERSON:1_SI`."""
    return dict(_TAG.findall(label)) if _TAG.match(label) else {category: as_tag(label)}
