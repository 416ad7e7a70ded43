import json
from pathlib import Path

import pytest

# Model-written puzzles in two made-up languages.
PUZZLES = {
    "velu": (
        [
            ["mo", "dog"],
            ["mokiri", "big dog"],
            ["tesu", "(hut/house)"],
            ["tesukirina", "two big huts"],
        ],
        [["mona", "two dogs", ">"], ["tesukiri", "big (hut/house)", ">"], ["tesuna", "two huts", "<"]],
    ),
    "orrin": (
        [["Pal dúv.", "The bird sings."], ["Pal gèx.", "The bird sleeps."], ["Wib dúv.", "The frog sings."]],
        [["Wib gèx.", "The frog sleeps.", ">"]],
    ),
}
WORDS = ["canta", "baila", "come", "lee", "corre", "salta"]


@pytest.fixture(autouse=True)
def material(own_folder):
    """`velu.json`, `orrin.json`, and `data/` with model-written Spanish."""
    for language, (train, test) in PUZZLES.items():
        puzzle = {"source_language": language, "train": train, "test": test}
        Path(f"{language}.json").write_text(json.dumps(puzzle))
    Path("data").mkdir()
    for split, verbs in {"train": WORDS[:4], "dev": WORDS[4:5], "test": WORDS[5:]}.items():
        rows = [
            f"{verb}{number}\t{verb}\t{change}\t{target if split != 'test' else ''}\n"
            for verb in verbs
            for number, (change, target) in enumerate([("TYPE:NEG", f"no {verb}"), ("NUM:PL", f"{verb}n")])
        ]
        Path(f"data/spanish-{split}.tsv").write_text("ID\tSource\tChange\tTarget\n" + "".join(rows))
