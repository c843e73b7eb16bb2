"""The experiments command on the tiny encoder, two steps a run."""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PAPER = Path(__file__).parents[2] / "examples" / "paper"


@pytest.fixture(scope="module")
def paper():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(PAPER)
        yield importlib.import_module


@pytest.fixture(scope="module")
def study(train_file, encoder_folder, tmp_path_factory):
    """The folder of a finished study, and its flags."""
    folder = tmp_path_factory.mktemp("study")
    flags = ["--train", train_file, "--test", train_file, "--encoder", encoder_folder, "--output", str(folder)]
    flags += ["--slice", "20", "10", "10", "--layers", "1", "--seeds", "2", "--workers", "2", "--max_steps", "2"]
    done = subprocess.run([sys.executable, PAPER / "experiments.py", *flags], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder, flags


def test_every_experiment_is_run_and_reported(paper, study):
    folder, _ = study
    results = paper("results").Results(folder / "results.jsonl")
    counts = {name: len(results.of(name)) for name in ("rows", "default", "temperature", "weights")}
    assert counts == {"rows": 18, "default": 2, "temperature": 20, "weights": 14}
    for method in paper("plan").METHODS:
        sweep = {run: row["dev_f1"] for run, row in results.of("temperature").items() if run.method == method}
        (chosen,) = (run for run in results.of("rows") if (run.method, run.seed, run.adapted) == (method, 0, False))
        assert sweep[chosen] == max(sweep.values())
    assert "| adapted, supervised, mask |" in (folder / "tables.md").read_text(encoding="utf-8")
    assert all((folder / name).read_bytes().startswith(b"\x89PNG") for name in ("temperature.png", "weights.png"))


def test_a_second_start_repeats_only_the_missing_run(paper, study, monkeypatch, capsys):
    folder, flags = study
    lines = (folder / "results.jsonl").read_text().splitlines(keepends=True)
    (folder / "results.jsonl").write_text("".join(lines[:-1]))
    monkeypatch.setattr(sys, "argv", ["experiments.py", *flags])
    paper("experiments").main()
    assert capsys.readouterr().err.count("dev F1") == 1
    assert (folder / "results.jsonl").read_text().splitlines(keepends=True) == lines


def test_other_settings_are_kept_out_of_the_folder(paper, study, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["experiments.py", *study[1], "--max_steps", "3"])
    with pytest.raises(ValueError, match="other settings"):
        paper("experiments").main()


def test_the_table_gives_the_mean_and_the_standard_deviation(paper, tmp_path):
    rows = [
        {
            "run": {"method": "plain", "seed": seed},
            "experiments": ["rows"],
            "test": {"precision": 1, "recall": 2, "f1": f1},
        }
        for seed, f1 in enumerate((60, 62, 67))
    ]
    (tmp_path / "results.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert "| 3 | 1.0 ± 0.0 | 2.0 ± 0.0 | 63.0 ± 3.6 |" in paper("report").write_report(
        tmp_path / "results.jsonl", tmp_path
    )


@pytest.mark.parametrize(("language", "counts"), [("english", [529, 30, 40]), ("chinese", [521, 64, 64])])
def test_the_papers_splits_keep_documents_whole(paper, language, counts):
    splits = paper("splits")
    records = [{"id": f"CNN-{document}.1-{line}"} for document in range(sum(counts)) for line in range(3)]
    parts = splits.split_documents(records, splits.PAPER_DOCUMENTS[language])
    assert [len({record["id"][:-2] for record in part}) for part in parts] == counts
    assert [len(part) for part in parts] == [3 * count for count in counts]
    with pytest.raises(ValueError, match="has 20 documents"):
        splits.split_documents(records[:60], counts)


def test_each_worker_starts_with_its_own_visible_gpu(paper, monkeypatch, tmp_path):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,5")
    context = paper("runner").OneGpuEach(2)
    for _ in range(2):
        worker = context.Process(target=os.system, args=[f"echo $CUDA_VISIBLE_DEVICES >> {tmp_path}/seen"])
        worker.start()
        worker.join()
    assert (tmp_path / "seen").read_text().split() == ["2", "5"]
