"""The options of a run on puzzles."""

from dataclasses import dataclass
from typing import Optional

from reinflect.errors import InputError
from reinflect.llm.options import ModelOptions
from reinflect.options import WithSeed, option, require_choice
from reinflect.puzzles.methods import (
    FEW_SHOT,
    METHODS,
    ONE_STAGE,
    TWO_STAGES,
)

MAX_DIRECT_TOKENS = 1024
"""For the methods that ask for no reasoning. Many models give some anyway."""


@dataclass(frozen=True, kw_only=True)
class PuzzleSettings(WithSeed, ModelOptions):
    """Each field is the option of `reinflect puzzle` of the same name."""

    method: str = option(f"{', '.join(METHODS)} (default: {FEW_SHOT})", FEW_SHOT, metavar="M")
    repeats: int = option("runs to average (default: 1; the paper has 3)", 1, metavar="N")
    family: list[str] = option(
        "the family of every puzzle's language, or of each (default: inferred)", [], nargs="+", metavar="NAME"
    )
    generator: Optional[str] = option(
        "the model that writes the analogies (default: --system)", None, metavar="S"
    )
    generator_base_url: Optional[str] = option("its server (default: --base-url)", None, metavar="URL")
    generator_api_key_env: Optional[str] = option("the variable that holds its key", None, metavar="NAME")

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.family, str):
            raise InputError("family must be a list of names")
        require_choice("--method", self.method, METHODS)
        if self.repeats < 1:
            raise InputError("--repeats must be at least 1")
        if self.family and self.method not in (ONE_STAGE, TWO_STAGES):
            raise InputError(f"--family needs --method {TWO_STAGES} or {ONE_STAGE}")
        if self.method != TWO_STAGES and (
            self.generator or self.generator_base_url or self.generator_api_key_env
        ):
            raise InputError(f"a generator needs --method {TWO_STAGES}")
