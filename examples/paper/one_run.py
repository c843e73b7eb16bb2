"""Train one detector, take its best evaluation on dev, and score that on test."""

import argparse
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from plan import DEFAULT, Run
from splits import Splits
from transformers import BertForMaskedLM, PrinterCallback, TrainerCallback, set_seed

from eventbert import BertForTriggerFreeEventDetection, EventTrainer, EventTrainingArguments, TriggerFreeConfig
from eventbert.cli.settings import parse_settings
from eventbert.hub.weights import encoder_tokenizer, quietly
from eventbert.training import adapt_encoder
from eventbert.training.encoder_tuning import trained_weights

_NO_CHECKPOINTS = ["--save_strategy", "no", "--eval_strategy", "steps", "--disable_tqdm", "--logging_steps", "0.05"]
_SHARED_WITH_ADAPTATION = (
    "learning_rate",
    "per_device_train_batch_size",
    "freeze_embeddings",
    "max_steps",
    "bf16",
    "fp16",
    "use_cpu",
    "disable_tqdm",
)


@dataclass
class Setup:
    folder: Path
    splits: Splits
    encoder: str
    layers: int | None
    recipe: str
    flags: list[str]
    adapt_epochs: float

    def arguments(self, run: Run) -> tuple[EventTrainingArguments, dict[str, Any]]:
        given = argparse.Namespace(
            recipe=None if run.method == DEFAULT else self.recipe,
            settings=[*_NO_CHECKPOINTS, *self.flags, *run.flags()],
            output=str(self.folder / "unsaved"),
            encoder=self.encoder,
            resume=False,
        )
        return parse_settings(given, TriggerFreeConfig().to_dict(), ("encoder",))

    def encoder_of(self, adapted: bool) -> str:
        if adapted:
            return str(self.folder / "adapted-encoder")
        return str(self.folder / "encoder") if self.layers else self.encoder


@cache
def _tokenizer(encoder: str) -> Any:
    return encoder_tokenizer(encoder, TriggerFreeConfig.from_pretrained(encoder))


def prepare_encoder(setup: Setup, run: Run) -> None:
    """Cut the encoder, and adapt it, once for all runs. A folder gets its name only when it is whole."""
    cut, partial = Path(setup.encoder_of(False)), setup.folder / "partial-encoder"
    if setup.layers and not cut.exists():
        with quietly():
            model, info = BertForMaskedLM.from_pretrained(
                setup.encoder, num_hidden_layers=setup.layers, output_loading_info=True
            )
            (model.bert if info["missing_keys"] else model).save_pretrained(partial)
        _tokenizer(setup.encoder).save_pretrained(partial)
        partial.rename(cut)
    if run.adapted and not Path(setup.encoder_of(True)).exists():
        training, _ = setup.arguments(run)
        shared = {name: getattr(training, name) for name in _SHARED_WITH_ADAPTATION}
        args = EventTrainingArguments(
            str(partial), num_train_epochs=setup.adapt_epochs, save_strategy="no", overwrite=True, **shared
        )
        adapt_encoder(setup.encoder_of(False), setup.splits.adaptation_texts, args)
        partial.rename(setup.encoder_of(True))


class _KeepBest(TrainerCallback):
    """In memory: a study has a hundred runs and needs none of their checkpoints."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self.score = -1.0

    def on_evaluate(self, *args: Any, metrics: dict[str, float], **kwargs: Any) -> None:
        if metrics["eval_selection_score"] > self.score:
            self.score, self.threshold = metrics["eval_selection_score"], self.model.config.threshold
            self.weights = {name: values.clone() for name, values in trained_weights(self.model).items()}

    def on_train_end(self, *args: Any, **kwargs: Any) -> None:
        self.model.load_state_dict(self.weights, strict=False)
        self.model.config.threshold = self.threshold


def train_and_score(setup: Setup, run: Run) -> dict[str, Any]:
    training, overrides = setup.arguments(run)
    set_seed(run.seed)
    model = BertForTriggerFreeEventDetection.from_pretrained(
        setup.encoder_of(run.adapted), dtype="float32", **overrides
    )
    best = _KeepBest(model)
    trainer = EventTrainer(
        model,
        training,
        train_dataset=setup.splits.train,
        eval_dataset=setup.splits.dev,
        processing_class=_tokenizer(setup.encoder),
        callbacks=[best],
    )
    trainer.remove_callback(PrinterCallback)
    trainer.train()
    test, history = trainer.predict(setup.splits.test).metrics, trainer.state.log_history
    return {
        "dev_f1": round(100 * best.score, 2),
        "test": {name: round(100 * test[f"test_type_{name}"], 2) for name in ("precision", "recall", "f1")},
        "dev_curve": [[log["step"], round(100 * log["eval_f1"], 1)] for log in history if "eval_f1" in log],
    }
