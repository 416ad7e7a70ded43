import json
from pathlib import Path

import pytest


@pytest.fixture
def tavi():
    """A model-written puzzle in an invented language."""
    return {
        "source_language": "tavi",
        "target_language": "english",
        "meta": "ñ is one sound.",
        "train": [
            ["mo suñi", "(He/She) sleeps."],
            ["ke suñi", "You.SG sleep."],
            ["ke pa'lu rema", "You.SG see the river."],
            ["mo doku tiso", "(He/She) carries the stone."],
        ],
        "test": [
            ["mo pa'lu tiso", "(He/She) sees (the/a) stone.", ">"],
            ["ke doku rema", "You.SG carry the river [away].", ">"],
            ["ke pa'lu tiso", "You.SG see the stone.", "<"],
        ],
    }


@pytest.fixture
def puzzle_file(tavi):
    Path("tavi.json").write_text(json.dumps(tavi))
    return "tavi.json"
