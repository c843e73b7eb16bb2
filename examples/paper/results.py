"""The data file of a study: one JSON object a run."""

import json
from pathlib import Path
from typing import Any

from plan import Run


class Results:
    def __init__(self, path: Path) -> None:
        self.path = path
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        self.by_run: dict[Run, dict[str, Any]] = {Run(**row["run"]): row for row in map(json.loads, lines)}

    def of(self, experiment: str) -> dict[Run, dict[str, Any]]:
        return {run: row for run, row in self.by_run.items() if experiment in row["experiments"]}

    def save(self) -> None:
        # Through a second file, so that an interrupt cannot cost the finished runs.
        partial = self.path.with_suffix(".partial")
        partial.write_text("".join(json.dumps(row) + "\n" for row in self.by_run.values()), encoding="utf-8")
        partial.replace(self.path)
