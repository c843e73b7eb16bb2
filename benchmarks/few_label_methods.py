"""The contenders of few_labels.py. Each gives its predictor, and its seconds from the encoder's files to a model.

SetFit and plain fine-tuning choose one class, "no event" among them, and learn a text once for each of its types.
"""

import json
import math
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    Trainer,
    TrainingArguments,
    pipeline,
    set_seed,
)

from eventbert.cli.main import main as eventbert
from eventbert.modeling.cpu_layers import use_cpu_layers

Labelled = list[tuple[str, list[str]]]
Predictor = Callable[[list[str]], list[list[str]]]

_NO_EVENT = "no event"
_BATCH = 16
_MOST_STEPS = 200
_SETFIT_ITERATIONS = 20
_PLAIN_EPOCHS = 30


@dataclass
class Task:
    encoder: str
    examples: Labelled
    seed: int
    fast_peers: bool


def _speed_up(bert: Any) -> None:
    """eventbert's savings but for packing, and bfloat16 besides."""
    bert.embeddings.requires_grad_(False)
    use_cpu_layers(bert)
    bert.set_attn_implementation("eager")
    bert.encoder.forward = torch.autocast("cpu")(bert.encoder.forward)


def _one_class_each(examples: Labelled) -> Dataset:
    return Dataset.from_list([{"text": text, "label": n} for text, names in examples for n in names or [_NO_EVENT]])


def _as_types(classes: list[str]) -> list[list[str]]:
    return [[] if name == _NO_EVENT else [str(name)] for name in classes]


def ours(task: Task, *, flags: tuple[str, ...] = ()) -> tuple[Predictor, float]:
    with tempfile.TemporaryDirectory() as folder:
        train, output = Path(folder) / "train.jsonl", f"{folder}/model"
        train.write_text("".join(json.dumps({"text": text, "labels": names}) + "\n" for text, names in task.examples))
        command = ["train", "detection", "--train", str(train), "--encoder", task.encoder, "--output", output]
        start = time.perf_counter()
        if eventbert([*command, "--seed", str(task.seed), *flags]):
            raise SystemExit("eventbert's training failed.")
        seconds = time.perf_counter() - start
        detect = pipeline("event-detection", model=output)
    return lambda texts: [sorted({event["type"] for event in events}) for events in detect(texts)], seconds


def setfit(task: Task) -> tuple[Predictor, float]:
    import setfit

    data = _one_class_each(task.examples)
    steps = min(_MOST_STEPS, math.ceil(2 * _SETFIT_ITERATIONS * len(data) / _BATCH))
    with tempfile.TemporaryDirectory() as folder:
        args = setfit.TrainingArguments(
            folder, _BATCH, num_iterations=_SETFIT_ITERATIONS, max_steps=steps, seed=task.seed, save_strategy="no"
        )
        start = time.perf_counter()
        model = setfit.SetFitModel.from_pretrained(task.encoder)
        if task.fast_peers:
            _speed_up(model.model_body[0].auto_model)
        setfit.Trainer(model, args, train_dataset=data).train()
    return lambda texts: _as_types(list(model.predict(texts))), time.perf_counter() - start


def plain(task: Task) -> tuple[Predictor, float]:
    data = _one_class_each(task.examples).class_encode_column("label")
    steps = min(_MOST_STEPS, _PLAIN_EPOCHS * math.ceil(len(data) / _BATCH))
    start = time.perf_counter()
    set_seed(task.seed)
    tokenizer = AutoTokenizer.from_pretrained(task.encoder)
    names = dict(enumerate(data.features["label"].names))
    model = AutoModelForSequenceClassification.from_pretrained(task.encoder, id2label=names)
    if task.fast_peers:
        _speed_up(model.base_model)
    with tempfile.TemporaryDirectory() as folder:
        args = TrainingArguments(
            folder, per_device_train_batch_size=_BATCH, max_steps=steps, seed=task.seed, save_strategy="no"
        )
        data = data.map(lambda row: tokenizer(row["text"], truncation=True), remove_columns="text")
        Trainer(model, args, train_dataset=data, processing_class=tokenizer).train()
    seconds = time.perf_counter() - start
    classify = pipeline("text-classification", model=model.eval(), tokenizer=tokenizer, truncation=True)
    return lambda texts: _as_types([best["label"] for best in classify(texts, batch_size=4)]), seconds


METHODS: dict[str, Callable[[Task], tuple[Predictor, float]]] = {
    "eventbert": ours,
    "setfit": setfit,
    "plain": plain,
    "eventbert-random-start": partial(ours, flags=("--start_classifier", "false")),
    "eventbert-from-builtin": partial(ours, flags=("--encoder", "builtin:detector")),
}
