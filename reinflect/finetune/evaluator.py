"""Put a puzzle to a model in its original alphabet, and score the answers with BLEU-2."""

from collections.abc import Sequence

from reinflect.errors import InputError
from reinflect.finetune.copies import PuzzlePairs
from reinflect.puzzles.puzzle import Puzzle, alternatives
from reinflect.scoring import sacre
from reinflect.systems.finetuned import answer_room, sequence
lazy from reinflect.llm.local.seq2seq import Seq2Seq


class Evaluator:
    """The questions into English, as in the paper, and each given pair asked from the others."""

    def __init__(self, puzzle: Puzzle, name: str, shots: int | None) -> None:
        self._items = [item for item in puzzle.items if item.into_english and item.answer]
        if not self._items:
            raise InputError(f'{name}: there is nothing to score; it needs a ">" question with its answer')
        self._puzzle = puzzle
        self._given = PuzzlePairs(puzzle, shots)

    def inputs(self, seed: int) -> list[str]:
        """The given pairs' sequences, then the questions'."""
        pairs = self._given.pairs
        asked = [foreign for foreign, _ in pairs] + [alternatives(item.given)[0] for item in self._items]
        # With few shots, a copy's seed would draw the very contexts that were trained on.
        return [
            sequence((pairs[other] for other in self._given.context(row, f"exam {seed}")), foreign)
            for row, foreign in enumerate(asked)
        ]

    def answers(self, model: Seq2Seq, seed: int) -> tuple[list[str], list[str]]:
        """To the questions, and to the given pairs."""
        inputs = self.inputs(seed)
        room = answer_room(english for _, english in self._given.pairs)
        answers = model.answer(inputs, [room] * len(inputs))
        return answers[len(self._given) :], answers[: len(self._given)]

    def scores(self, questions: Sequence[str], given_pairs: Sequence[str]) -> tuple[float, float]:
        return (
            bleu_2(questions, [item.answers for item in self._items]),
            bleu_2(given_pairs, [alternatives(pair.english) for pair in self._puzzle.examples]),
        )


def bleu_2(answers: Sequence[str], right: Sequence[Sequence[str]]) -> float:
    """Corpus BLEU over words and pairs of words. Each answer has all its right readings as references."""
    return sacre.corpus_score("bleu_2", answers, right)
