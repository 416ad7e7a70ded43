"""Importing the K'iche' treebank through the command line, and what the rows teach about unseen verbs.

The peer is a fresh Python in which the conllu package only parses the same file.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import reinflect
from benchmarks import data_folder, seconds
from reinflect.corpus.paradigms import folds

PEER = "import conllu, sys; conllu.parse(open(sys.argv[1], encoding='utf-8').read())"
FOLDS = 5


def timed(*arguments: object) -> float:
    command = [sys.executable, *map(str, arguments)]
    return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))


def main() -> None:
    treebank = data_folder() / "treebanks/quc_iu-ud-test.conllu"
    with tempfile.TemporaryDirectory() as name:
        rows, train = Path(name) / "rows.tsv", Path(name) / "train.tsv"
        peer = timed("-c", PEER, treebank)
        ours = timed("-m", "reinflect", "import", treebank, "--output", rows)
        table = reinflect.read_table(rows)
        print(f"{len(table.rows)} rows in {ours:.2f} s: {ours / peer:.2f} of conllu's {peer:.2f} s")
        examples = table.examples()
        fold_of = folds(examples, FOLDS)
        table.take([n for n, fold in enumerate(fold_of) if fold]).write(train)
        system = reinflect.train(train)
    unseen = [row for row, fold in zip(examples, fold_of, strict=True) if not fold]
    right = sum(system.predict(row.source, str(row.change)).text == row.target for row in unseen)
    print(f"accuracy on the {len(unseen)} rows of held-out verbs: {100 * right / len(unseen):.1f}")


if __name__ == "__main__":
    main()
