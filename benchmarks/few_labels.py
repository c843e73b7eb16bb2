"""F1 and training time from a few examples a type, beside SetFit and plain fine-tuning. See docs/few-labels.md.

Finished trainings are kept in --results, so the command can be interrupted and run again.
"""

import argparse
import json
import random
import statistics
from collections import Counter
from itertools import product
from pathlib import Path
from typing import Any

from few_label_methods import METHODS, Labelled, Task
from timing import print_table

from eventbert.cli.settings import DEFAULT_ENCODER
from eventbert.corpora import read_records
from eventbert.evaluation import EventTypeMetric

_NO_EVENT_SHARE = 0.6
_FEWEST_TRAINING_TEXTS = 32
_FEWEST_TEST_TEXTS = 10


def read_labelled(source: str) -> Labelled:
    return [(record["text"], sorted({event["type"] for event in record["events"]})) for record in read_records(source)]


def keep_types(train: Labelled, test: Labelled, count: int | None, chance: random.Random) -> list[Labelled]:
    """Draw the types. A text of the other types becomes one without events, and a hard one."""
    in_train, in_test = (Counter(name for _, names in texts for name in names) for texts in (train, test))
    usable = sorted(n for n in in_train if in_train[n] >= _FEWEST_TRAINING_TEXTS and in_test[n] >= _FEWEST_TEST_TEXTS)
    kept = set(chance.sample(usable, count) if count else usable)
    return [[(text, [name for name in names if name in kept]) for text, names in texts] for texts in (train, test)]


def draw_examples(texts: Labelled, shots: int, chance: random.Random) -> Labelled:
    """At most `shots` texts of each type, and as many without events."""
    counts: Counter[str | None] = Counter()
    drawn = []
    for text, names in chance.sample(texts, len(texts)):
        if all(counts[name] < shots for name in names or [None]):
            drawn.append((text, names))
            counts.update(names or [None])
    return drawn


def draw_test(texts: Labelled, size: int, chance: random.Random) -> Labelled:
    events, quiet = ([pair for pair in texts if bool(pair[1]) == wanted] for wanted in (True, False))
    room = round(len(events) * _NO_EVENT_SHARE / (1 - _NO_EVENT_SHARE))
    drawn = events + chance.sample(quiet, min(room, len(quiet)))
    return chance.sample(drawn, min(size, len(drawn)))


def summary(rows: list[dict[str, Any]]) -> str:
    if not rows:
        return ""
    f1s = [row["f1"] for row in rows]
    spread = f" ± {statistics.stdev(f1s):.1f}" if len(f1s) > 1 else ""
    return f"{statistics.mean(f1s):.1f}{spread}, {statistics.mean(row['seconds'] for row in rows):.0f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", required=True, metavar="FILE")
    parser.add_argument("--test", required=True, metavar="FILE")
    parser.add_argument("--results", required=True, type=Path, metavar="JSONL")
    parser.add_argument("--types", type=int, metavar="N", help="draw so many types for each seed (default: all)")
    parser.add_argument("--shots", type=int, nargs="+", default=[4, 8, 32])
    parser.add_argument("--seeds", type=int, default=3, metavar="N")
    parser.add_argument("--test-size", type=int, default=1000, metavar="N")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--fast-peers", action="store_true", help="give them bfloat16 and eventbert's CPU layers")
    args = parser.parse_args()

    corpus = read_labelled(args.train), read_labelled(args.test)
    setup = {"corpus": "/".join(Path(args.test).parts[-2:]), "types": args.types, "test_size": args.test_size}
    setup |= {"encoder": args.encoder, "fast_peers": args.fast_peers}
    args.results.touch()
    stored = map(json.loads, args.results.read_text(encoding="utf-8").splitlines())
    rows = [row for row in stored if row.items() >= setup.items()]
    for shots, seed, method in product(args.shots, range(args.seeds), args.methods):
        run = setup | {"method": method, "shots": shots, "seed": seed}
        if any(row.items() >= run.items() for row in rows):
            continue
        train, test = keep_types(*corpus, args.types, random.Random(seed))
        test = draw_test(test, args.test_size, random.Random(seed))
        examples = draw_examples(train, shots, random.Random(seed))
        predict, seconds = METHODS[method](Task(args.encoder, examples, seed, args.fast_peers))
        texts, references = map(list, zip(*test, strict=True))
        scores = EventTypeMetric().compute(predictions=predict(texts), references=references)
        rows.append(run | {name: round(100 * scores[name], 1) for name in ("precision", "recall", "f1")})
        rows[-1]["seconds"] = round(seconds, 1)
        with args.results.open("a", encoding="utf-8") as file:
            print(json.dumps(rows[-1]), file=file)

    table = [
        (method, *(summary([r for r in rows if (r["method"], r["shots"]) == (method, shots)]) for shots in args.shots))
        for method in args.methods
    ]
    print_table(f"{setup['corpus']}: F1 and training time", ("Examples a type", *map(str, args.shots)), table)


if __name__ == "__main__":
    main()
