"""The ideas of two other papers, applied to reinflection: a first call writes notes for the CSV prompt."""

from collections.abc import Callable
from dataclasses import dataclass

from reinflect.prompting.csv_prompt import Prompt, csv_row, csv_table
from reinflect.prompting.prose import MARK_THE_ANSWER

ANALOGICAL_TEMPERATURE = 0.3
"""That of Ramji and Ramji, table 1."""

_TASK = "In each row below, a grammatical change turns a source sentence into a target sentence."


@dataclass(frozen=True)
class TwoStages:
    first: Callable[[Prompt], str]
    preamble: str
    """Goes before the CSV prompt in the second call, with the first reply for `{notes}`."""
    reasons: bool = False
    """The second reply is an argument that ends in a marked answer."""
    temperature: float | None = None

    def second(self, prompt: Prompt, notes: str) -> str:
        return f"{self.preamble.format(notes=notes)}\n\n{prompt.text}"


def _ask_for_analogies(prompt: Prompt) -> str:
    return (
        f"{_TASK}\n\n{csv_table(prompt.exemplars)}\n\n"
        f"This row is to be completed later, so leave it unanswered:\n{csv_row(prompt.query, '')}\n\n"
        "Name the family of this language, and a few other languages of that family that you know. "
        "For each of them, write some complete rows of your own in which the same change is made."
    )


def _ask_for_rules(prompt: Prompt) -> str:
    return (
        f"{_TASK}\n\n{csv_table(prompt.exemplars)}\n\n"
        'Describe the grammar that these rows show. Under "Categories:", sort their words and affixes into '
        'classes. Under "Rules:", give the fewest rules that turn every source into its target, one a line, '
        "each as: change: what is added, removed or replaced, where, and under what condition."
    )


STRATEGIES: dict[str, TwoStages | None] = {
    "csv": None,
    "analogical": TwoStages(
        _ask_for_analogies,
        "Here are solved rows in languages that may be related to the one further down.\n\n{notes}\n\n"
        f"Use them and the examples below, and reason one step at a time. {MARK_THE_ANSWER}",
        reasons=True,
        temperature=ANALOGICAL_TEMPERATURE,
    ),
    "rules": TwoStages(
        _ask_for_rules,
        "These rules were written from the examples further down.\n\n{notes}\n\n"
        "Apply them, and reply with the missing sentence alone.",
    ),
}
