"""`combine` and `learner+…` on the official dev sets, with four recorded runs of hosted models."""

import csv
import logging
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mode

import numpy as np

from benchmarks import data_folder, on_every_core
from benchmarks.data_sets import DataSet, data_sets
from reinflect import Settings, read_table, train
from reinflect.corpus.io.table import PREDICTED
from reinflect.corpus.training import TrainingSet
from reinflect.systems.combining import Combiner, Rule
from tests.loopback import serve

RULES = [Rule(usual_trust=trust) for trust in (0.5, 1, 1.5, 2, 3, 5)]
"""Leaving a language out, the best of these on the other three is scored on it."""
FAR_BETTER = "simulated, 90% right"


@dataclass
class Measured:
    """Each list of answers has a (right, confidence) for every row."""

    learner: list
    combined: list
    rivals: dict[str, float]
    by_rule: list[float]
    models: dict[str, float]
    live: dict[str, list]
    requests: dict[str, tuple[int, int]]


def accuracy(answers) -> float:
    return 100 * np.mean([right for right, _ in answers])


def measure(data: DataSet) -> Measured:
    logging.disable()
    training, dev = TrainingSet(data.train()), data.dev()
    queries = [training.adapt(row.query) for row in dev]
    combiner = Combiner(training, seed=0)
    runs = {
        path.parent.name: read_table(path).column(PREDICTED)
        for path in sorted((data_folder() / "recorded").glob(f"*/{data.name}-dev.tsv"))
    }

    def marked(answers):
        return [(text == row.target, chance) for (text, chance), row in zip(answers, dev, strict=True)]

    def answers_of(system):
        return marked((found.text, found.confidence) for found in system.predict_all(queries))

    said = list(zip(*runs.values(), strict=True))
    polls = list(combiner.polls(queries, said))
    rivals = {
        "plain voting": [mode([ranked.ranking[0][0], *filter(None, votes)]) for _, ranked, votes in polls],
        "the reranker alone": [ranked.ranking[0][0] for _, ranked, _ in polls],
    }
    found = Measured(
        answers_of(combiner.learner),
        marked(Rule().weigh(poll)[0] for poll in polls),
        {name: accuracy(marked((text, None) for text in texts)) for name, texts in rivals.items()},
        [accuracy(marked(rule.weigh(poll)[0] for poll in polls)) for rule in RULES],
        *({} for _ in range(3)),
    )
    # Nobody recorded answers to training rows. The far better model is simulated, and is wrong once in ten.
    rows = [(row.query, row.target) for row in training.examples] + [
        (q, row.target) for q, row in zip(queries, dev, strict=True)
    ]
    simulated = {query: target + "a" * (n % 10 == 0) for n, (query, target) in enumerate(rows)}
    recorded = {run: dict(zip(queries, texts, strict=True)) for run, texts in runs.items()}
    for run, answers in (recorded | {FAR_BETTER: simulated}).items():
        replies = {(q.source, "; ".join(q.change)): text for q, text in answers.items()}

        def replay(request, replies=replies):
            [(source, change, _)] = csv.reader(request.prompt.splitlines()[-1:])
            return replies.get((source, change), source)

        with tempfile.TemporaryDirectory() as folder, serve(replay) as server:
            settings = Settings(base_url=server.url, cache=Path(folder, "c"))
            both, model = (
                train(data.train_file, name, settings) for name in ("learner+openai/m", "openai/m")
            )
            found.live[run] = answers_of(both)
            sent = len(server.requests)
            parsed = accuracy(answers_of(model))
            found.requests[run] = sent, len(set(queries))
        respelt = accuracy(marked((training.spelling.apply(answers[query]), None) for query in queries))
        found.models[run] = max(parsed, respelt)
    return found


def show(label: str, figures) -> None:
    print(f"{label:44}" + "".join(f"{figure:9.2f}" for figure in [*figures, np.mean(figures)]))


def show_calibration(label: str, answers) -> None:
    right, confidence = np.array(answers, float).T
    fifths = np.minimum(confidence * 5, 4).astype(int)
    cells = (f"{confidence[fifths == n].mean():.2f} / {right[fifths == n].mean():.2f}" for n in set(fifths))
    print(f"{label:12}{'   '.join(cells)}   all: {confidence.mean():.2f} / {right.mean():.2f}")


def main() -> None:
    official = [data for data in data_sets() if data.group == "official"]
    found = list(on_every_core(measure, official))
    runs = list(found[0].models)
    best = np.array([max(accuracy(each.learner), *map(each.models.get, runs[:-1])) for each in found])
    by_rule = np.array([each.by_rule for each in found])
    left_out = [own[np.delete(by_rule, n, 0).sum(0).argmax()] for n, own in enumerate(by_rule)]

    print(" " * 44 + "".join(f"{name[:7]:>9}" for name in [*(data.name for data in official), "mean"]))
    show("learner", [accuracy(each.learner) for each in found])
    show("best single member", best)
    for name in found[0].rivals:
        show(name, [each.rivals[name] for each in found])
    show("combine", combined := [accuracy(each.combined) for each in found])
    show("  less the best member", combined - best)
    show("combine, each language left out", left_out)
    show("  less the best member", left_out - best)
    for run in runs:
        show(run, [each.models[run] for each in found])
        show("  learner+", [accuracy(each.live[run]) for each in found])
    sent, whole = np.sum([list(each.requests.values()) for each in found], axis=1).T
    show("requests sent, %", 100 * sent / whole)
    print(f"In all, {sent.sum()} of {whole.sum()} requests: {sent.sum() / whole.sum():.1%}")
    print("\nMean confidence / share right, by fifths of the confidence's range")
    show_calibration("learner", [row for each in found for row in each.learner])
    show_calibration("combine", [row for each in found for row in each.combined])
    show_calibration("learner+", [row for each in found for run in runs[:-1] for row in each.live[run]])


if __name__ == "__main__":
    main()
