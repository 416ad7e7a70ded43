"""The settings of the offline systems, of the hosted ones, and of both together."""

from dataclasses import dataclass

from reinflect.llm.options import ModelOptions
from reinflect.options import WithSeed, option, require_choice
from reinflect.prompting.strategies import STRATEGIES


@dataclass(frozen=True, kw_only=True)
class LearnerSettings(WithSeed):
    """All that the offline learner reads."""


@dataclass(frozen=True, kw_only=True)
class HostedSettings(ModelOptions):
    prompt: str = option(
        f"how to ask a hosted model: {', '.join(STRATEGIES)} (default: csv)", "csv", metavar="P"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("--prompt", self.prompt, STRATEGIES)


@dataclass(frozen=True, kw_only=True)
class Settings(HostedSettings, LearnerSettings):
    """For any system. Each field is the command-line option of the same name."""
