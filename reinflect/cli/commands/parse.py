"""Parse CoNLL-U sentences with a hosted model, by the methods of Ginn and Palmer."""

import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Optional

from reinflect.cli.outputs import checked_log
from reinflect.cli.printing import print_json, print_records
from reinflect.cli.shared_options import WithJson
from reinflect.errors import InputError
from reinflect.files import refuse_to_overwrite
from reinflect.options import WithOverwrite, option
from reinflect.syntax.settings import ParseSettings
from reinflect.syntax.splits import PARTS
lazy from reinflect.syntax.parsing import parse_treebank
lazy from reinflect.syntax.treebank import write_treebank

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Options(WithOverwrite, ParseSettings, WithJson):
    train: Optional[Path] = option("parsed sentences (default: 70%% of the input)", None, metavar="FILE")
    input: Path = option("the sentences to parse; any heads that they have are scored", metavar="FILE")
    output: Path = option("the same sentences, with the model's HEAD and DEPREL", metavar="FILE")
    system: str = option("openai/MODEL or cohere/MODEL", metavar="S")
    against: Optional[Path] = option("another setting's output, for a paired bootstrap", None, metavar="FILE")
    save_split: Optional[Path] = option("write the input's three parts into this folder", None, metavar="DIR")


def run(options: Options) -> None:
    inputs = list(filter(None, (options.input, options.train, options.against, options.guidelines)))
    reply_log = checked_log(options.output, inputs, options, options.overwrite)
    part_paths = _part_paths(options, inputs)
    parses = parse_treebank(
        options.input, options.system, options, train=options.train, against=options.against
    )
    parses.replies.write(reply_log, options.overwrite)
    write_treebank(options.output, parses.parsed, options.overwrite)
    for name, path in part_paths.items():
        write_treebank(path, parses.parts[name], options.overwrite)
    log.info("Parses: %s", options.output)
    scores, differences = asdict(parses.scores()), list(map(asdict, parses.differences))
    if options.json:
        print_json(scores | ({"against": differences} if differences else {}))
        return
    print_records([scores])
    if differences:
        print(f"\nMinus {options.against}, with 95% intervals and the percentage of resamples won:")
        print_records(differences)


def _part_paths(options: Options, inputs: list[Path]) -> dict[str, Path]:
    if not options.save_split:
        return {}
    if options.train:
        raise InputError("give --train or --save-split, not both")
    paths = {name: options.save_split / f"{name}.conllu" for name in PARTS}
    for path in paths.values():
        refuse_to_overwrite(path, inputs, options.overwrite)
        if path.resolve() == options.output.resolve():
            raise InputError(f"{path}: --save-split writes this file; choose another --output")
    return paths
