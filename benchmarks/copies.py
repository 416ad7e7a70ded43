"""Every sequence of 2,000 deranged copies of each puzzle, against deranging each sequence's text anew."""

from benchmarks import data_folder, seconds
from reinflect.finetune.copies import Copies, PuzzlePairs
from reinflect.finetune.recipe import MAX_COPIES
from reinflect.puzzles.puzzle import read_puzzle


def sequence_by_sequence(given: PuzzlePairs) -> list[tuple[str, str]]:
    lessons = []
    for seed in range(MAX_COPIES):
        permutation = given.alphabet.permutation(seed)
        for row, (asked, answer) in enumerate(given.pairs):
            others = given.pairs[:row] + given.pairs[row + 1 :]
            solved = "".join(f"{permutation(foreign)} = {english}; " for foreign, english in others)
            lessons.append((solved + permutation(asked), answer))
    return lessons


def compare(given: PuzzlePairs) -> str:
    ours: list[tuple[str, str]] = []
    peers: list[tuple[str, str]] = []
    taken = seconds(lambda: ours.extend(Copies([given], MAX_COPIES)))
    peer = seconds(lambda: peers.extend(sequence_by_sequence(given)))
    assert ours == peers
    return f"{len(ours):,} sequences in {taken:.2f} s, {peer / taken:.1f} times as fast"


def main() -> None:
    for path in sorted((data_folder() / "puzzles").glob("*.json")):
        print(f"{path.stem}: {compare(PuzzlePairs(read_puzzle(path), None))}")


if __name__ == "__main__":
    main()
