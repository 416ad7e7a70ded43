"""The options of a parsing run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from reinflect.errors import InputError
from reinflect.llm.options import ModelOptions
from reinflect.options import WithSeed, option, require_choice
from reinflect.syntax.prompts import CONTEXTS, GUIDELINES, KINDS
from reinflect.syntax.splits import PARTS


@dataclass(frozen=True, kw_only=True)
class ParseSettings(WithSeed, ModelOptions):
    """The defaults are the setting of the paper's table 3."""

    knowledge: str = option(f"{', '.join(KINDS)} (default: {CONTEXTS})", CONTEXTS, metavar="K")
    shots: int = option("parsed examples in each prompt (default: 5)", 5, metavar="N")
    chain_of_thought: bool = option("ask the model to reason before it answers", False)
    language: Optional[str] = option("the language's name, for the prompts", None, metavar="NAME")
    guidelines: Optional[Path] = option(
        "the annotation guidelines (default: <code>-guidelines.md beside the treebank)", None, metavar="FILE"
    )
    split: Optional[str] = option(
        "without --train, the part of the input to parse: dev or test (default: test)", None, metavar="PART"
    )
    projective: bool = option("drop non-projective sentences first, as the paper does", False)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("--knowledge", self.knowledge, KINDS)
        require_choice("--split", self.split or "test", PARTS[1:])
        if self.shots < 0:
            raise InputError("--shots must be a number from 0 up")
        if self.guidelines and self.knowledge != GUIDELINES:
            raise InputError(f"--guidelines needs --knowledge {GUIDELINES}")
