"""Replies in prose: notes that a later prompt will quote, and reasoning that ends in a marked answer."""

import re
from collections.abc import Mapping

from reinflect.corpus.spelling import normalize
from reinflect.llm.model import Reply
from reinflect.llm.questions import Question, Respondent

MAX_PROSE_TOKENS = 4096
"""The higher limit of Ramji and Ramji, appendix B."""
LIKELY_PROSE_TOKENS = 500
"""A guess, for dry runs."""

MARK_THE_ANSWER = "End your reply with the answer alone, marked like this: **[answer]**"

_MARKED = re.compile(r"\*\* ?\[((?:(?!\*\*).)*)\][ .]?\*\*", re.DOTALL)


def whole_lines(reply: Reply) -> str:
    """What the model said. Half a sentence looks like an answer, so a line cut by the token limit goes."""
    return (reply.said.rpartition("\n")[0] if reply.truncated else reply.said).strip()


def marked_answer(reply: Reply) -> str | None:
    """The last `**[…]**`: earlier ones belong to drafts, or to puzzles that the model set itself."""
    answers = [text for text in map(normalize, _MARKED.findall(reply.said)) if text]
    if reply.may_be_thinking and answers[-2:-1] != answers[-1:]:
        return None  # The answer comes last, so a reply that was cut off has none, unless it loops on one.
    return answers[-1] if answers else None


def asking_for_notes(
    respondent: Respondent, prompt: str, about: Mapping[str, object], max_tokens: int = MAX_PROSE_TOKENS
) -> Question[str]:
    """The first of two calls. Its reply is passed on unchecked, as in both papers."""
    likely_tokens = min(max_tokens, LIKELY_PROSE_TOKENS)
    return Question(respondent, prompt, whole_lines, max_tokens, likely_tokens, {**about, "stage": "notes"})
