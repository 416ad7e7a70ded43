"""The settings of the offline systems, of the hosted ones, and of both together."""

from dataclasses import dataclass, replace
from pathlib import Path

from reinflect.files import Paths, path_list
from reinflect.llm.options import ModelOptions
from reinflect.options import WithSeed, option, require_choice
from reinflect.prompting.strategies import STRATEGIES


@dataclass(frozen=True, kw_only=True)
class WithGrammar:
    grammar: list[Path] = option(
        "lexicons, affix tables and sound rules, or folders of them", [], nargs="+", metavar="PATH"
    )


@dataclass(frozen=True, kw_only=True)
class LearnerSettings(WithGrammar, WithSeed):
    """All that the offline learner reads."""


@dataclass(frozen=True, kw_only=True)
class WithSendGrammar:
    send_grammar: bool = option("put the grammar's entries for each row in a hosted model's prompt", False)


@dataclass(frozen=True, kw_only=True)
class HostedSettings(WithSendGrammar, ModelOptions):
    prompt: str = option(
        f"how to ask a hosted model: {', '.join(STRATEGIES)} (default: csv)", "csv", metavar="P"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("--prompt", self.prompt, STRATEGIES)


@dataclass(frozen=True, kw_only=True)
class Settings(HostedSettings, LearnerSettings):
    """For any system. Each field is the command-line option of the same name."""


def with_grammar(settings: Settings | None, grammar: Paths) -> Settings:
    """A function's own `grammar` takes the place of that of its settings."""
    settings = settings or Settings()
    return replace(settings, grammar=list(map(Path, path_list(grammar) or path_list(settings.grammar))))
