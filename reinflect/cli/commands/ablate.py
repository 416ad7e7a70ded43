"""Tell whether systems learn from the examples or rely on prior exposure.

Each system answers dev as it is, and under permuted alphabets. With neither --data nor --sample,
it fetches and uses the official 2025 data.
"""

import logging
from dataclasses import dataclass

from reinflect.cli.printing import print_json, print_records
from reinflect.cli.run_options import WithData, WithRunFolder, WithVowels
from reinflect.cli.shared_options import WithJson, WithLanguages, WithSystems
from reinflect.experiments.ablation import PERMUTATIONS, ablate
from reinflect.options import option
from reinflect.scoring.effect import Effect
from reinflect.systems.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Options(Settings, WithJson, WithRunFolder, WithVowels, WithLanguages, WithSystems, WithData):
    permutations: int = option(f"alphabets to try (default: {PERMUTATIONS})", PERMUTATIONS, metavar="N")
    repeats: int = option("fresh runs on the original and on each permutation (default: 1)", 1, metavar="N")


def run(options: Options) -> None:
    result = ablate(
        options.data_folder(),
        options.system,
        permutations=options.permutations,
        repeats=options.repeats,
        vowels=options.vowels,
        out=options.out,
        languages=options.languages,
        overwrite=options.overwrite,
        settings=options,
    )
    if options.json:
        print_json([effect.record() for effect in result.effects])
    else:
        print_records([record for effect in result.effects for record in _table_2(effect)])
        print("\nAccuracy, permuted minus original:")
        print("\n".join(map(_verdict, result.effects)))
    if options.permutations == 1:
        log.warning("with one permutation, the intervals leave out how much permutations differ")
    log.info("Report: %s", result.report)


def _table_2(effect: Effect) -> list[dict[str, object]]:
    return [
        {"language": effect.language, "system": effect.system, "data": data}
        | {metric: score.value for metric, score in zip(("accuracy", "bleu", "chrf"), scores, strict=True)}
        for data, scores in (("original", effect.original), ("permuted", effect.permuted))
    ]


def _verdict(effect: Effect) -> str:
    difference, low, high = effect.difference[0]
    return (
        f"{effect.language}, {effect.system}: {effect.verdict}\n"
        f"  {difference:+z.2f} points, 95% interval {low:+z.2f} to {high:+z.2f} "
        f"(paradigms: {effect.paradigms}, permutations: {effect.permutations})"
    )
