"""Tables and plots from a study's data file: python report.py RESULTS.jsonl FOLDER"""

import statistics
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from plan import DEFAULT, METHODS, PLAIN, WEIGHTED_METHODS, Run
from results import Results

Rows = Mapping[Run, Mapping[str, Any]]


def _table(title: str, header: Sequence[object], lines: Iterable[Sequence[object]]) -> str:
    cells = [header, ["---"] * len(header), *lines]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in cells)


def mean_and_spread(values: Sequence[float]) -> str:
    return f"{statistics.mean(values):.1f}" + (f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else "")


def rows_table(rows: Rows) -> str:
    order = [PLAIN, *METHODS, DEFAULT]
    groups = defaultdict(list)
    for run in sorted(rows, key=lambda run: (run.method == DEFAULT, run.adapted, order.index(run.method))):
        name = "adapted, " * run.adapted + run.method
        groups[name, run.learning_rate or "", run.temperature or ""].append(rows[run]["test"])
    lines = [
        (*key, len(tests), *(mean_and_spread([test[name] for test in tests]) for name in ("precision", "recall", "f1")))
        for key, tests in groups.items()
    ]
    header = ("Row", "Rate", "Temperature", "Seeds", "Precision", "Recall", "F1")
    return _table("Test scores: mean ± standard deviation", header, lines)


def sweep_table(title: str, rows: Rows, setting: str) -> str:
    values = sorted({getattr(run, setting) for run in rows}, key=lambda value: value or 0)
    cells = {
        (run.method, getattr(run, setting)): f"{row['test']['f1']:.1f} ({row['dev_f1']:.1f})"
        for run, row in rows.items()
    }
    methods = [name for name in (PLAIN, *METHODS) if any(run.method == name for run in rows)]
    lines = [(name, *(cells.get((name, value), "") for value in values)) for name in methods]
    return _table(f"{title}: test F1 (dev F1)", ("", *(value or "learned" for value in values)), lines)


def plot(rows: Rows, methods: Sequence[str], setting: str, symbol: str, path: Path) -> None:
    """A column a method: test F1 against the setting, and under it dev F1 against the step."""
    figure = Figure(figsize=(3.2 * len(methods), 5.6), layout="constrained")
    axes = figure.subplots(2, len(methods), sharey="row")
    for (final, curves), method in zip(axes.T, methods, strict=True):
        own = {getattr(run, setting): row for run, row in rows.items() if run.method == method}
        values = sorted(value for value in own if value is not None)
        final.plot(values, [own[value]["test"]["f1"] for value in values], "o-")
        for value in values:
            curves.plot(*zip(*own[value]["dev_curve"], strict=True), label=f"{symbol} = {value}")
        if None in own:
            final.axhline(own[None]["test"]["f1"], color="black", linestyle="--")
            curves.plot(*zip(*own[None]["dev_curve"], strict=True), "k--", label="learned")
        final.set(title=method, xlabel=symbol)
        curves.set(xlabel="step")
    axes[0, 0].set(ylabel="test F1")
    axes[1, 0].set(ylabel="dev F1")
    figure.legend(*axes[1, 0].get_legend_handles_labels(), loc="outside right lower")
    figure.savefig(path, dpi=80)


def write_report(data: Path, folder: Path) -> str:
    results, tables = Results(data), []
    if not results.by_run:
        raise ValueError(f"{data} holds no runs.")
    folder.mkdir(parents=True, exist_ok=True)
    if rows := results.of("rows") | results.of("default"):
        tables.append(rows_table(rows))
    if rows := results.of("rate"):
        tables.append(sweep_table("Learning rate", rows, "learning_rate"))
    if rows := results.of("temperature"):
        tables.append(sweep_table("Temperature", rows, "temperature"))
        plot(rows, METHODS, "temperature", "τ", folder / "temperature.png")
    if rows := results.of("weights"):
        tables.append(sweep_table("Weight of the contrastive loss", rows, "weight"))
        plot(rows, WEIGHTED_METHODS, "weight", "λ", folder / "weights.png")
    (folder / "tables.md").write_text("\n".join(tables), encoding="utf-8")
    return "\n".join(tables)


if __name__ == "__main__":
    print(write_report(*map(Path, sys.argv[1:])))
