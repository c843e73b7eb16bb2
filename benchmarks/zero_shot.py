"""The built-in detector beside transformers' zero-shot-classification pipeline, on the types that a file labels."""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from timing import print_table
from transformers import pipeline

from eventbert.corpora import read_records
from eventbert.evaluation import EventTypeMetric
from eventbert.training.classifier_start import name_as_words

_TEMPLATE = "This text is about {}."
_PHRASES = {
    "Arrest-Jail": "an arrest",
    "Attack": "an attack",
    "Charge-Indict": "a criminal charge",
    "Demonstrate": "a protest",
    "Die": "a death",
    "Injure": "an injury",
    "Sentence": "a court's sentence",
    "Trial-Hearing": "a trial",
}


def timed(predict: Callable[[list[str]], Any], texts: list[str]) -> tuple[Any, float]:
    predict(texts[:2])
    start = time.perf_counter()
    return predict(texts), len(texts) / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="labelled English sentences")
    parser.add_argument("--model", default="facebook/bart-large-mnli")
    parser.add_argument("--dtype", default="float32", help="of that model")
    args = parser.parse_args()
    records = read_records(args.input)
    texts = [record["text"] for record in records]
    references = [sorted({event["type"] for event in record["events"]}) for record in records]
    types = {_PHRASES.get(name, name_as_words(name)): name for names in references for name in names}

    def scores(predictions: list[list[str]]) -> list[float]:
        found = EventTypeMetric().compute(predictions=predictions, references=references)
        return [round(100 * found[name], 1) for name in ("precision", "recall", "f1")]

    detect = pipeline("event-detection", types=list(types.values()))
    events, our_rate = timed(detect, texts)
    classify = pipeline("zero-shot-classification", model=args.model, dtype=args.dtype)
    options = {"hypothesis_template": _TEMPLATE, "multi_label": True, "batch_size": len(types)}
    answers, rate = timed(lambda some: classify(some, list(types), **options), texts)

    def above(threshold: float) -> list[list[str]]:
        pairs = (zip(answer["labels"], answer["scores"], strict=True) for answer in answers)
        return [[types[phrase] for phrase, score in own if score >= threshold] for own in pairs]

    # Chosen on the scored file itself, so this is more than a user could expect.
    candidates = np.quantile([answer["scores"] for answer in answers], np.linspace(0.7, 1, 121))
    best = max(candidates, key=lambda value: scores(above(value))[-1])
    rows = [
        (f"{args.model}, threshold 0.5", *scores(above(0.5)), f"{rate:.1f}", 1),
        (f"its best threshold on this file, {best:.4f}", *scores(above(best)), "", ""),
        (
            "eventbert",
            *scores([[e["type"] for e in own] for own in events]),
            f"{our_rate:.1f}",
            f"{our_rate / rate:.0f}",
        ),
    ]
    header = ("", "precision", "recall", "F1", "texts a second", "ratio")
    print_table(f"{len(texts)} texts, {len(types)} types", header, rows)


if __name__ == "__main__":
    main()
