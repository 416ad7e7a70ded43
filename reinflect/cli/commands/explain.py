"""Show one prediction of the learner, with the source's analysis, the evidence and the alternatives."""

from dataclasses import dataclass

from reinflect.cli.printing import print_json
from reinflect.cli.shared_options import WithJson, WithTrain
from reinflect.corpus.prediction import Prediction
from reinflect.options import option
from reinflect.systems.settings import LearnerSettings, Settings
from reinflect.systems.trained import train


@dataclass(frozen=True, kw_only=True)
class Options(LearnerSettings, WithJson, WithTrain):
    source: str = option("the sentence to change", metavar="TEXT")
    change: str = option("the feature changes, such as 'TYPE:NEG, PERSON:1_PL'", metavar="TAGS")


def run(options: Options) -> None:
    system = train(options.train, settings=Settings(seed=options.seed), grammar=options.grammar)
    prediction = system.predict(options.source, options.change)
    print_json(_record(prediction)) if options.json else _print(prediction)


def _record(prediction: Prediction) -> dict[str, object]:
    return {
        "text": prediction.text,
        "confidence": prediction.confidence,
        "doubts": prediction.doubts,
        "grammar": prediction.grammar,
        "stems": prediction.stems,
        "features": dict(prediction.features),
        "alternatives": [
            {"text": text, "confidence": probability} for text, probability in prediction.alternatives
        ],
        "evidence": [
            {
                "feature": evidence.feature,
                "alterations": evidence.alterations,
                "examples": [
                    {"source": row.source, "change": str(row.change), "target": row.target, "id": row.id}
                    for row in evidence.examples
                ],
            }
            for evidence in prediction.evidence
        ],
    }


def _print(prediction: Prediction) -> None:
    print(f"{prediction.text}\nConfidence: {prediction.confidence:.2f}")
    for doubt in prediction.doubts:
        print(f"  {doubt}")
    if prediction.grammar:
        print("\nFrom the grammar:", *prediction.grammar, sep="\n  ")
    print(f"\nThe source's stems: {', '.join(prediction.stems) or 'none found'}")
    if prediction.features:
        print("Its features:", ", ".join(f"{tag} ({chance:.2f})" for tag, chance in prediction.features))
    for evidence in prediction.evidence:
        altered = (
            f"{old} → {new}" if old and new else f"adds {new}" if new else f"drops {old}"
            for old, new in evidence.alterations
        )
        print(f"\n{evidence.feature}: {', '.join(altered) or 'nothing was altered for this'}")
        for row in evidence.examples:
            print(f"  {row.id}  {row.source} → {row.target}  ({row.change})")
        if not evidence.examples:
            print("  No training row supports this.")
    if prediction.alternatives:
        print("\nAlternatives:")
    for text, probability in prediction.alternatives:
        print(f"  {probability:.2f}  {text}")
