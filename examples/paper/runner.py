"""Hands runs to worker processes, one on each GPU, and keeps their results."""

import multiprocessing
import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict
from typing import Any, Self

import torch
from one_run import Setup, prepare_encoder, train_and_score
from plan import Run
from results import Results


def worker_gpus(count: int, gpu_count: int) -> list[str]:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    gpus = visible.split(",") if visible else [str(number) for number in range(gpu_count)]
    return [gpus[worker % gpu_count] if gpu_count else "" for worker in range(count)]


def _start_worker(gpus: Any, threads: int) -> None:
    # A run never spans GPUs, which would change its batch and so its contrastive negatives.
    os.environ["CUDA_VISIBLE_DEVICES"] = gpus.get()
    torch.set_num_threads(threads)


class Runner:
    def __init__(self, setup: Setup, workers: int | None) -> None:
        self.setup = setup
        self.results = Results(setup.folder / "results.jsonl")
        self.members: dict[str, set[Run]] = defaultdict(set)
        gpu_count = torch.cuda.device_count()
        workers = workers or gpu_count or 1
        context = multiprocessing.get_context("spawn")
        gpus = context.Queue()
        for gpu in worker_gpus(workers, gpu_count):
            gpus.put(gpu)
        self.pool = ProcessPoolExecutor(
            workers, context, _start_worker, (gpus, max(1, torch.get_num_threads() // workers))
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.pool.shutdown(cancel_futures=True)

    def finish(self, runs: Sequence[Run], experiment: str) -> None:
        """Train the runs that have no result yet. They replace those that an earlier start gave the experiment."""
        done = self.results.by_run
        self.members[experiment].update(runs)
        for run, row in done.items():
            others = set(row["experiments"]) - {experiment}
            row["experiments"] = sorted(others | {experiment} if run in self.members[experiment] else others)
        self.results.save()
        missing = [run for run in runs if run not in done]
        if missing:
            self.pool.submit(prepare_encoder, self.setup, max(missing, key=lambda run: run.adapted)).result()
        jobs = {self.pool.submit(train_and_score, self.setup, run): run for run in missing}
        for number, job in enumerate(as_completed(jobs), 1):
            run = jobs[job]
            done[run] = {"run": asdict(run), "experiments": [experiment], **job.result()}
            self.results.save()
            print(f"{experiment} {number}/{len(jobs)}: {run}, dev F1 {done[run]['dev_f1']}", file=sys.stderr)

    def dev_f1(self, run: Run) -> float:
        return self.results.by_run[run]["dev_f1"]
