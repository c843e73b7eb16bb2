"""Hands runs to worker processes, one on each GPU, and keeps their results."""

import multiprocessing
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict
from itertools import cycle
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, Self

import torch
from one_run import Setup, prepare_encoder, train_and_score
from plan import Run
from results import Results


class OneGpuEach(SpawnContext):
    """A run never spans GPUs, which would change its batch and so its contrastive negatives."""

    def __init__(self, gpu_count: int) -> None:
        visible = os.environ.get("CUDA_VISIBLE_DEVICES")
        self.gpus = cycle((visible.split(",") if visible else list(map(str, range(gpu_count))))[:gpu_count])

    def Process(self, **options: Any) -> Any:
        # Set before the worker starts: its imports may already look at the GPUs.
        if gpu := next(self.gpus, None):
            os.environ["CUDA_VISIBLE_DEVICES"] = gpu
        return SpawnProcess(**options)


def _leave_with_parent() -> None:
    multiprocessing.parent_process().join()
    os._exit(1)


def _start_worker(threads: int) -> None:
    torch.set_num_threads(threads)
    # A worker whose command was killed would hold its GPU for ever.
    threading.Thread(target=_leave_with_parent, daemon=True).start()


class Runner:
    def __init__(self, setup: Setup, workers: int | None) -> None:
        self.setup = setup
        self.results = Results(setup.folder / "results.jsonl")
        self.members: dict[str, set[Run]] = defaultdict(set)
        gpu_count = torch.cuda.device_count()
        workers = workers or gpu_count or 1
        threads = max(1, torch.get_num_threads() // workers)
        self.pool = ProcessPoolExecutor(workers, OneGpuEach(gpu_count), _start_worker, (threads,))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if any(error):
            for worker in multiprocessing.active_children():
                worker.terminate()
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
