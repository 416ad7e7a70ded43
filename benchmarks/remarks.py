"""How often a review sheet refuses a right answer, and how often it takes a remark for one.

Each dev target is typed on a sheet whose suggestions are all wrong: up to three other targets of its source.
"""

import os
from collections import defaultdict
from pathlib import Path

from reinflect import read_examples
from reinflect.corpus.io.answers import CHOICES, is_doubtful

# Model-written.
REMARKS = [
    *("correcto", "no se dice", "1 o 2", "bien", "N/A", "está bien", "no sé", "así no se dice", "la primera"),
    *("ninguna", "no aplica", "las dos son correctas", "suena raro", "no tiene sentido", "good", "not sure"),
    *("preguntar a mi abuela", "we don't say this", "both are fine", "same as above", "ma'alob", "iporã"),
    *("ma' in wojeli'", "amo cualli"),
]

if __name__ == "__main__":
    for path in sorted(Path(os.environ["REINFLECT_DATA"], "americasnlp/2025").glob("*-dev.tsv")):
        rows, targets = read_examples([path]), defaultdict(list)
        for row in rows:
            targets[row.source].append(row.target)
        refused = taken = 0
        for row in rows:
            others = [text for text in targets[row.source] if text != row.target]
            cells = dict(zip(CHOICES.values(), [*others, "", "", ""], strict=False), Source=row.source)
            refused += is_doubtful(row.target, cells | {"Target": row.target})
            taken += sum(not is_doubtful(remark, cells | {"Target": remark}) for remark in REMARKS)
        typed = len(rows) * len(REMARKS)
        print(f"{path.stem}: {refused} of {len(rows)} answers doubted, {taken} of {typed} remarks taken")
