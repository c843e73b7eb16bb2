"""The detection paper's experiments on any corpus. Run it again after an interrupt: finished runs are kept.

Any other --name value is a setting of `eventbert train`, for every run. See docs/experiments.md.
"""

import argparse
import json
import zlib
from dataclasses import replace
from pathlib import Path

import plan
from one_run import Setup
from report import write_report
from runner import Runner
from splits import PAPER_DOCUMENTS, make_splits

from eventbert.cli.settings import DEFAULT_ENCODER

EXPERIMENTS = ("rows", "temperature", "weights", "default")


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--train", required=True, metavar="FILE", help="labelled texts, or the whole corpus with --documents")
    add("--dev", metavar="FILE", help="texts to choose on (default: part of --train)")
    add("--test", metavar="FILE", help="texts to report on")
    add("--documents", choices=PAPER_DOCUMENTS, help="draw the paper's numbers of train, dev and test documents")
    add("--slice", type=int, nargs=3, metavar=("TRAIN", "DEV", "TEST"), help="draw at most so many texts of each")
    add("--output", required=True, type=Path, metavar="DIR")
    add("--encoder", default=DEFAULT_ENCODER)
    add("--layers", type=int, metavar="N", help="keep only the encoder's lowest layers")
    add("--recipe", default=str(Path(__file__).with_name("detection.yaml")), help="for all but the default's row")
    add("--experiments", nargs="+", choices=EXPERIMENTS, default=EXPERIMENTS)
    add("--seeds", type=int, default=3, metavar="N", help="for the rows; the sweeps get one")
    add("--learning-rates", type=float, nargs="+", default=[1e-5, 3e-5, 5e-5], help="to choose among on dev")
    add("--temperatures", choices=plan.PAPER_TEMPERATURES, default="chinese", help="the paper's, without the sweep")
    add("--adapt-epochs", type=float, default=3, metavar="N")
    add("--workers", type=int, metavar="N", help="runs at a time (default: one a GPU, or one)")
    return parser.parse_known_args()


def check_same_study(setup: Setup) -> None:
    """Runs on other data or with other settings must not end up in one table."""
    texts = json.dumps([setup.splits.train, setup.splits.dev, setup.splits.test]).encode()
    study = {
        "encoder": [setup.encoder, setup.layers],
        "recipe": Path(setup.recipe).read_text(encoding="utf-8"),
        "settings": [*setup.flags, setup.adapt_epochs],
        "data": zlib.crc32(texts),
    }
    path = setup.folder / "study.json"
    stored = json.loads(path.read_bytes()) if path.exists() else study
    if changed := [name for name in study if study[name] != stored[name]]:
        raise ValueError(f"{setup.folder} holds runs with other {' and '.join(changed)}. Choose another --output.")
    setup.folder.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(study), encoding="utf-8")


def tune_rates(runner: Runner, rates: list[float], temperatures: dict[str, float]) -> dict[str, plan.Run]:
    """Each method goes up the rates until its dev F1 falls."""
    methods = (plan.PLAIN, *plan.METHODS)
    best: dict[str, plan.Run] = {}
    climbing = list(dict.fromkeys(map(plan.rate_giver, methods)))
    for rate in sorted(rates):
        runs = [plan.Run(name, learning_rate=rate, temperature=temperatures.get(name)) for name in climbing]
        runner.finish(runs, "rate")
        best |= {run.method: max(run, best.get(run.method, run), key=runner.dev_f1) for run in runs}
        climbing = [run.method for run in runs if best[run.method] == run]
    return {
        name: replace(best[plan.rate_giver(name)], method=name, temperature=temperatures.get(name)) for name in methods
    }


def run_experiments(runner: Runner, args: argparse.Namespace) -> None:
    seeds = range(args.seeds)
    if "default" in args.experiments:
        runner.finish([plan.Run(plan.DEFAULT, seed) for seed in seeds], "default")
    if set(args.experiments) == {"default"}:
        return
    tuned = tune_rates(runner, args.learning_rates, plan.PAPER_TEMPERATURES[args.temperatures])
    if "temperature" in args.experiments:
        sweeps = {name: plan.temperature_sweep(tuned[name]) for name in plan.METHODS}
        runner.finish([run for runs in sweeps.values() for run in runs], "temperature")
        tuned |= {name: max(runs, key=runner.dev_f1) for name, runs in sweeps.items()}
    if "rows" in args.experiments:
        runner.finish([run for seed in seeds for run in plan.rows(tuned, seed)], "rows")
    if "weights" in args.experiments:
        runner.finish(plan.weight_sweep(tuned), "weights")


def main() -> None:
    args, flags = parse_arguments()
    splits = make_splits(args.train, args.dev, args.test, documents=args.documents, sizes=args.slice)
    setup = Setup(args.output, splits, args.encoder, args.layers, args.recipe, flags, args.adapt_epochs)
    setup.arguments(plan.Run(plan.PLAIN))  # a mistyped setting is refused before the folder is tied to it
    check_same_study(setup)
    with Runner(setup, args.workers) as runner:
        run_experiments(runner, args)
    print(write_report(runner.results.path, args.output))


if __name__ == "__main__":
    try:
        main()
    except (ValueError, OSError) as error:
        raise SystemExit(f"error: {error}") from error
