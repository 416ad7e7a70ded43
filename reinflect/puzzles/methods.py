"""The six prompting methods of Ramji and Ramji, as templates."""

from reinflect.prompting.prose import MARK_THE_ANSWER
lazy from reinflect.puzzles.puzzle import Item, Puzzle

_STEPS = "Reason one step at a time, and check each step against the examples."

_WORKED_PUZZLE = """\
First, here is how a small puzzle in Spanish is solved.

Spanish: gato negro
English: black cat

Spanish: gato blanco
English: white cat

Spanish: caballo blanco
English: white horse

Translate from Spanish into English: caballo negro

The first two phrases share "gato" and their translations share "cat", so "gato" is "cat". That leaves \
"negro" for "black" and "blanco" for "white", each after its noun. In the third phrase "blanco" is known, \
so "caballo" is "horse". English puts the colour first.
**[black horse]**

Now for the real puzzle."""

_OWN_PUZZLES = (
    "Before you answer, pick several other languages of {family}. Write and solve three puzzles like this "
    "one from those languages into {known}, and three from {known} into them, all different. "
    f"Then use them and the examples. {_STEPS}"
)

ZERO_SHOT, FEW_SHOT, RATIONALE = "zero-shot", "few-shot", "rationale"
ONE_STAGE, TWO_STAGES = "analogical-one-stage", "analogical"

METHODS = {
    ZERO_SHOT: "",
    FEW_SHOT: "The examples hold all that you need.",
    "chain-of-thought": f"The examples hold all that you need. {_STEPS}",
    RATIONALE: f"Explain your reasoning as in the Spanish puzzle. {_STEPS}",
    ONE_STAGE: _OWN_PUZZLES,
    TWO_STAGES: f"Use both the examples and the puzzles in related languages. {_STEPS}",
}
"""Each method's own instruction."""


def solving_prompt(puzzle: Puzzle, item: Item, method: str, family: str | None, analogies: str = "") -> str:
    language, known = _names(puzzle)
    instruction = METHODS[method].format(
        family=f"the {family} family" if family else f"the family of {language}", known=known
    )
    return _paragraphs(
        f"You are a linguist, solving a translation puzzle between {language} and {known}.",
        _WORKED_PUZZLE if method == RATIONALE else "",
        "" if method == ZERO_SHOT else _examples(puzzle),
        analogies and f"Solved puzzles in related languages:\n\n{analogies}",
        f"{instruction} {MARK_THE_ANSWER}".strip(),
        _question(puzzle, item),
    )


def generating_prompt(puzzle: Puzzle, item: Item, family: str | None) -> str:
    """The first stage of the two-stage method."""
    language, known = _names(puzzle)
    return _paragraphs(
        f"You are a linguist, preparing a solver for a translation puzzle between {language} and {known}.",
        _examples(puzzle),
        f"The solver will be asked this, so leave it unanswered:\n{_question(puzzle, item)}",
        (f"{language} is of the {family} family." if family else f"Name the family of {language}.")
        + " Pick a few other, varied languages of that family. For each, write one puzzle like this from it "
        f"into {known} and one from {known} into it, with their solutions. Make them differ from each other "
        f"and from the examples, and let them show grammar that {language} is likely to share.",
    )


def _examples(puzzle: Puzzle) -> str:
    language, known = _names(puzzle)
    pairs = (f"{language}: {pair.foreign}\n{known}: {pair.english}" for pair in puzzle.examples)
    return _paragraphs("Examples:", *pairs, puzzle.note and f"Note: {puzzle.note}")


def _question(puzzle: Puzzle, item: Item) -> str:
    source, target = _names(puzzle)[:: 1 if item.into_english else -1]
    return f"Translate from {source} into {target}: {item.given}"


def _names(puzzle: Puzzle) -> list[str]:
    return [name[0].upper() + name[1:] for name in (puzzle.language, puzzle.known_language)]


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
