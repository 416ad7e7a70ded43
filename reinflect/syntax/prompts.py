"""The prompts for parsing a sentence and for writing rules. They are given words, never a gold parse."""

import re
from dataclasses import dataclass

from reinflect.syntax.knowledge import Knowledge, Words
from reinflect.syntax.sentence import Sentence

NONE, RULES, DIRECTED_RULES, CONTEXTS, GUIDELINES = (
    "none",
    "rules",
    "directed-rules",
    "contexts",
    "guidelines",
)
KINDS = (NONE, "labels", RULES, DIRECTED_RULES, CONTEXTS, GUIDELINES)

RULE_EXAMPLES = 5
"""Ginn and Palmer, section 4.2."""

_FORMAT = """\
A parse has one line a word, in four columns between tabs: the word's ID, the word, the ID of its head \
(0 for the root, of which there is exactly one), and its relation to that head. In English:

1\tSmall\t2\tamod
2\tbirds\t3\tnsubj
3\teat\t0\troot
4\tseeds\t3\tobj
5\t.\t3\tpunct"""

_CATEGORIES = "Adjective: Small\nNoun: birds, seeds\nVerb: eat\nPunctuation: ."
_RULES = (
    ("Noun -> Adjective", "amod", "left"),
    ("Verb -> Noun", "nsubj", "left"),
    ("Root -> Verb", "root", "none"),
    ("Verb -> Noun", "obj", "right"),
    ("Verb -> Punctuation", "punct", "right"),
)
_LINK = re.compile(r"\[([^\[\]\n]*)\]\([^()\n]*\)")


@dataclass(frozen=True)
class ParsePrompter:
    knowledge: Knowledge
    kind: str
    shots: int
    language: str | None = None
    guidelines: str = ""
    chain_of_thought: bool = False

    @property
    def needs_rules(self) -> bool:
        return self.kind in (RULES, DIRECTED_RULES)

    def rule_prompt(self, words: Words) -> str:
        directed = self.kind == DIRECTED_RULES
        rules = "\n".join(f"{pair} ({name}{f', {side}' if directed else ''})" for pair, name, side in _RULES)
        parts = [
            f"Write a small dependency grammar from some parsed sentences{self._in_the_language}. {_FORMAT}",
            "First sort the words into categories; a word may be in several. Then give the fewest rules "
            f"that account for every arc, each once, as {self._rule_shape}. For the English sentence:",
            f"Categories:\n{_CATEGORIES}\n\nRules:\n{rules}",
            "Write both sections for these sentences:",
            *map(parse_table, self.knowledge.similar(words, RULE_EXAMPLES)),
        ]
        return "\n\n".join(parts)

    def parse_prompt(self, words: Words, rules: str = "") -> str:
        parts = [f"Give the dependency parse of a sentence{self._in_the_language}. {_FORMAT}"]
        if self.kind != NONE:
            parts.append(f"Use only these relations: {', '.join(self.knowledge.labels)}")
        if self.needs_rules:
            parts.append(f"A grammar of similar sentences, with rules as {self._rule_shape}:\n\n{rules}")
        if self.kind == CONTEXTS and (contexts := self.knowledge.contexts(words)):
            lines = (f"{word}: {' '.join(f'({h}, {r})' for h, r in seen)}" for word, seen in contexts.items())
            parts.append("Where its words have been seen, as (head, relation):\n" + "\n".join(lines))
        if self.kind == GUIDELINES:
            parts.append(f"The annotation guidelines:\n\n{self.guidelines}")
        if examples := self.knowledge.similar(words, self.shots):
            parts += ["Parsed sentences of the same language:", *map(parse_table, examples)]
        manner = (
            "Reason one step at a time, and then end your reply with the whole parse."
            if self.chain_of_thought
            else "Reply with the parse and nothing else."
        )
        numbered = "\n".join(f"{index}\t{word}" for index, word in enumerate(words, 1))
        return "\n\n".join([*parts, f"{manner} The sentence:", numbered])

    @property
    def _in_the_language(self) -> str:
        return f" in {self.language}" if self.language else ""

    @property
    def _rule_shape(self) -> str:
        side = ", the side of the head that the dependent is on" if self.kind == DIRECTED_RULES else ""
        return f'"Head -> Dependent (relation{side})"'


def parse_table(sentence: Sentence) -> str:
    rows = enumerate(zip(sentence.words, sentence.arcs or (), strict=True), 1)
    return "\n".join(f"{index}\t{word}\t{head}\t{relation}" for index, (word, (head, relation)) in rows)


def without_links(markdown: str) -> str:
    return _LINK.sub(r"\1", markdown).strip()
