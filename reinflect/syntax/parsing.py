"""Have a model parse a treebank's sentences, one request a sentence."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from reinflect.errors import InputError
from reinflect.files import PathLike
from reinflect.llm.cost import estimate_tokens
from reinflect.llm.questions import Dialogue, Question, Respondent
from reinflect.llm.reply_log import ReplyLog
from reinflect.llm.session import Session
from reinflect.prompting.prose import LIKELY_PROSE_TOKENS, MAX_PROSE_TOKENS, asking_for_notes
from reinflect.syntax.attachment import (
    AttachmentScores,
    Difference,
    attachment_scores,
    differences,
    require_comparable,
)
from reinflect.syntax.knowledge import Knowledge, Words
from reinflect.syntax.prompts import GUIDELINES, ParsePrompter, without_links
from reinflect.syntax.replies import Reading, read_parse
from reinflect.syntax.sentence import Sentence
from reinflect.syntax.settings import ParseSettings
from reinflect.syntax.splits import projective_only, split
from reinflect.syntax.treebank import read_text, read_treebank, write_treebank

TEMPERATURE = 0.0
"""The paper gives none."""
TOKENS_A_LINE = 16
"""Enough for two numbers, a relation and a Markdown table's bars."""
SPARE_TOKENS = 256

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Parses:
    gold: list[Sentence]
    parsed: list[Sentence]
    parts: dict[str, list[Sentence]]
    """The input's train, dev and test parts, if it was split."""
    differences: list[Difference]
    """From the parses that it was run against, if any."""
    replies: ReplyLog

    def scores(self) -> AttachmentScores:
        return attachment_scores(self.gold, self.parsed)

    def write(self, path: PathLike, overwrite: bool = False) -> None:
        write_treebank(path, self.parsed, overwrite)


def parse_treebank(
    input: PathLike,
    system: str,
    settings: ParseSettings | None = None,
    *,
    train: PathLike | None = None,
    against: PathLike | None = None,
) -> Parses:
    """Parse `input` or, without `train`, one part of it. `against` is another run's output."""
    settings = settings or ParseSettings()
    training, gold, parts = _sentences(input, train, settings)
    other = read_treebank(against)[: settings.limit] if against else None
    if other:
        require_comparable(gold, other, str(against))
    prompter = ParsePrompter(
        Knowledge(training, settings.seed),
        settings.knowledge,
        settings.shots,
        settings.language,
        _guidelines(settings, [input, train or input]),
        settings.chain_of_thought,
    )
    model, session = Respondent(system, settings, TEMPERATURE), Session(settings)
    pending = session.ask([_dialogue(s.words, prompter, model) for s in gold], {"file": Path(input).name})
    session.complete()
    readings = pending()
    parsed = [replace(s, arcs=arcs, fault=fault) for s, (arcs, fault) in zip(gold, readings, strict=True)]
    faults = Counter(reading.fault for reading in readings if reading.fault)
    if faults:
        causes = ", ".join(f"{fault}: {count}" for fault, count in faults.most_common())
        log.warning(
            "%d of %d replies are malformed, and count as wrong (%s)", faults.total(), len(gold), causes
        )
    compared = differences(gold, parsed, other, settings.seed) if other else []
    return Parses(gold, parsed, parts, compared, session.replies)


def _sentences(
    input: PathLike, train: PathLike | None, settings: ParseSettings
) -> tuple[list[Sentence], list[Sentence], dict[str, list[Sentence]]]:
    """Those to learn from, those to parse, and the input's parts."""

    @cache
    def read(path: str) -> list[Sentence]:
        sentences = read_treebank(path)
        return projective_only(sentences, path) if settings.projective else sentences

    if train and settings.split:
        raise InputError("give --train or --split, not both")
    if train:
        training, gold, parts = read(str(train)), read(str(input)), {}
    else:
        parts = split(read(str(input)), settings.seed)
        training, gold = parts["train"], parts[settings.split or "test"]
        log.info("%s: split into %s.", input, ", ".join(f"{len(v)} {name}" for name, v in parts.items()))
    parsed = [sentence for sentence in training if sentence.arcs]
    if not parsed:
        raise InputError(f"{train or input}: no parsed sentence to learn from; give a treebank as --train")
    if not gold:
        raise InputError(f"{input}: no sentence is left to parse")
    if skipped := len(training) - len(parsed):
        log.warning("%s: skipped %d training sentences that lack heads", train or input, skipped)
    gold = gold[: settings.limit]
    if unscored := sum(not sentence.arcs for sentence in gold):
        log.info("%s: %d of %d sentences have no gold parse, and are not scored.", input, unscored, len(gold))
    return parsed, gold, parts


def _guidelines(settings: ParseSettings, treebanks: Sequence[PathLike]) -> str:
    if settings.knowledge != GUIDELINES:
        return ""
    # Universal Dependencies names a file for its language's code, as in quc_iu-ud-test.conllu.
    beside = (p.with_name(f"{re.split('[-_.]', p.name)[0]}-guidelines.md") for p in map(Path, treebanks))
    if not (path := settings.guidelines or next(filter(Path.exists, beside), None)):
        raise InputError(f"--knowledge {GUIDELINES} needs --guidelines FILE")
    if not (text := without_links(read_text(path))):
        raise InputError(f"{path}: the guidelines are empty")
    log.info("Guidelines: %s", path)
    return text


def _dialogue(words: Words, prompter: ParsePrompter, model: Respondent) -> Dialogue[Reading]:
    text = " ".join(words)
    # In an unfamiliar script each byte can be a token.
    max_tokens = len(text.encode()) + TOKENS_A_LINE * len(words) + SPARE_TOKENS
    likely_tokens = estimate_tokens(text) + TOKENS_A_LINE // 2 * len(words)
    if prompter.chain_of_thought:
        max_tokens, likely_tokens = max(max_tokens, MAX_PROSE_TOKENS), likely_tokens + LIKELY_PROSE_TOKENS
    about = {"source": text}

    def question(rules: str) -> Question[Reading]:
        prompt = prompter.parse_prompt(words, rules)
        return Question(model, prompt, partial(read_parse, words=words), max_tokens, likely_tokens, about)

    notes = asking_for_notes(model, prompter.rule_prompt(words), about) if prompter.needs_rules else None
    return Dialogue(question, notes)
