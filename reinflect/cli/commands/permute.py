"""Write a data folder under one permuted alphabet a language, with the mapping.

With neither --data nor --sample, it fetches and uses the official 2025 data.
"""

from dataclasses import dataclass
from pathlib import Path

from reinflect.cli.run_options import WithData, WithVowels
from reinflect.cli.shared_options import WithLanguages
from reinflect.experiments.permuted import MAPPING, permute
from reinflect.options import WithOverwrite, WithSeed, option


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite, WithSeed, WithVowels, WithLanguages, WithData):
    out: Path = option(f"a folder for the permuted files and {MAPPING}", metavar="DIR")


def run(options: Options) -> None:
    mappings = permute(
        options.data_folder(),
        options.out,
        options.seed,
        languages=options.languages,
        vowels=options.vowels,
        overwrite=options.overwrite,
    )
    for language, mapping in mappings.items():
        print(f"{language}: {' '.join(f'{old}→{new}' for old, new in mapping.items())}")
    print(f"Wrote the permuted files and {MAPPING} to {options.out}")
