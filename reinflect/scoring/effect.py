"""What permuting the alphabet did to a system, and what follows from it."""

from dataclasses import dataclass

from reinflect.scoring.interval import MIN_GROUPS, Interval

MARGIN = 5.0
"""A loss of fewer points does not matter: it is the run-to-run noise that Haley (2024) saw."""


@dataclass(frozen=True)
class Effect:
    """`original`, `permuted` and `difference` each hold accuracy, BLEU and chrF."""

    language: str
    system: str
    original: list[Interval]
    permuted: list[Interval]
    difference: list[Interval]
    """Permuted minus original."""
    paradigms: int
    permutations: int

    @property
    def verdict(self) -> str:
        accuracy, difference = self.original[0].value, self.difference[0]
        if self.paradigms < MIN_GROUPS:
            return "too few rows to tell"
        if accuracy == 0:
            return "no right answers to lose"
        # A system with 4 points cannot lose 5, so it has to keep half of them.
        if difference.low > -min(MARGIN, accuracy / 2):
            return "learns from the examples"
        return "relies on prior exposure" if difference.high < 0 else "too few rows to tell"

    def record(self) -> dict[str, object]:
        return {
            "language": self.language,
            "system": self.system,
            "original": self.original[0].value,
            "permuted": self.permuted[0].value,
            **dict(zip(("difference", "low", "high"), self.difference[0], strict=True)),
            "paradigms": self.paradigms,
            "permutations": self.permutations,
            "verdict": self.verdict,
        }
