"""`TrainingArguments` with defaults that follow the data and the encoder."""

import math
from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import IntervalStrategy, TrainingArguments

_FEWEST_STEPS = 300
_FEWEST_EVENT_TEXTS_SEEN = 1500
_USUAL_EPOCHS = 3
_MOST_STEPS = 12_000
_MOST_EPOCHS = 30
# From a started classifier, more only make the model surer of its false alarms.
_MOST_EPOCHS_ON_FEW_LABELS = 10
_EVALUATIONS = 5
_MOST_STEPS_UNSAVED = 2000


def _setting(default: Any, description: str) -> Any:
    return field(default=default, metadata={"help": description})


@dataclass
class EventTrainingArguments(TrainingArguments):
    num_train_epochs: float | None = _setting(None, "Default: 3, more on little data, fewer on very much.")  # type: ignore[assignment]
    learning_rate: float | None = _setting(None, "The encoder's. Default: 0.04 / hidden size, or 5e-4 with LoRA.")  # type: ignore[assignment]
    head_learning_rate: float = _setting(2e-3, "For every layer above the encoder.")
    loss_weight_learning_rate: float = _setting(1e-2, "For the learned loss weights, which get no weight decay.")
    lora_rank: int = _setting(0, "Above 0, train LoRA of this rank on the encoder's linear layers, not its weights.")
    frozen_layers: int = _setting(0, "Leave this many of the encoder's lowest layers as they are.")
    freeze_embeddings: bool = _setting(True, "Leave the embeddings as they are.")
    start_classifier: bool = _setting(True, "Start a detector's new types from their names and examples.")
    holdout_share: float = _setting(0.1, "With no dev data, set this share aside (2,000 texts at most).")
    overwrite: bool = _setting(False, "Replace the model and checkpoints in the output folder.")
    model_license: str | None = _setting(None, "The licence in the model card, such as apache-2.0.")

    per_device_train_batch_size: int = 16
    warmup_steps: float = 0.06
    weight_decay: float = 0.01
    logging_steps: float = 50
    save_steps: float | None = _setting(None, "Default: five times a run, and at least every 2,000 steps.")  # type: ignore[assignment]
    eval_strategy: str | None = _setting(None, "Default: whenever a checkpoint is saved.")  # type: ignore[assignment]
    load_best_model_at_end: bool | None = _setting(None, "Default: yes, when checkpoints are evaluated.")  # type: ignore[assignment]
    save_total_limit: int | None = 1
    metric_for_best_model: str | None = "selection_score"
    remove_unused_columns: bool = False
    ddp_find_unused_parameters: bool | None = False
    disable_tqdm: bool | None = False

    def __post_init__(self) -> None:
        if not 0 <= self.holdout_share < 1 or self.lora_rank < 0 or self.frozen_layers < 0:
            raise ValueError("holdout_share must be from 0 to below 1, and lora_rank and frozen_layers at least 0.")
        # Without use_cpu, CPU processes under `accelerate launch` each take themselves for the only one.
        self.use_cpu = self.use_cpu or not torch.accelerator.is_available()
        self.dataloader_pin_memory = self.dataloader_pin_memory and not self.use_cpu
        self.eval_strategy = self.eval_strategy or (self.save_strategy if self.save_strategy != "best" else "epoch")
        if self.load_best_model_at_end is None:
            self.load_best_model_at_end = self.eval_strategy != "no" and self.save_strategy != "no"
            if self.load_best_model_at_end and self.save_strategy == "steps":
                self.save_strategy = self.eval_strategy
        # The stock checks need numbers. `fit_to` replaces these once the data is known.
        self.save_steps = self.save_steps or self.eval_steps
        self.unset = [
            name for name in ("num_train_epochs", "learning_rate", "save_steps") if getattr(self, name) is None
        ]
        for name in self.unset:
            setattr(self, name, 1)
        if self.eval_strategy == "steps":
            self.eval_steps = self.eval_steps or self.save_steps
        super().__post_init__()

    def fit_to(self, *, example_count: int, hidden_size: int, event_share: float = 1, few_labels: bool = False) -> None:
        """Fill in the settings that were left to follow the data and the encoder."""
        batch_size = self.train_batch_size * self.gradient_accumulation_steps * self.world_size
        steps_an_epoch = math.ceil(example_count / batch_size)
        if "num_train_epochs" in self.unset:
            # Texts without events teach little, so where they are the most, a run needs more epochs.
            enough = max(_FEWEST_STEPS / steps_an_epoch, _FEWEST_EVENT_TEXTS_SEEN / (event_share * example_count))
            wanted = min(
                _MOST_EPOCHS_ON_FEW_LABELS if few_labels else _MOST_EPOCHS, max(_USUAL_EPOCHS, math.ceil(enough))
            )
            self.num_train_epochs = max(1, min(wanted, _MOST_STEPS // steps_an_epoch))
        if "learning_rate" in self.unset:
            self.learning_rate = 5e-4 if self.lora_rank else 0.04 / hidden_size
        if "save_steps" in self.unset:
            steps = self.max_steps if self.max_steps > 0 else steps_an_epoch * (self.num_train_epochs or 0)
            self.save_steps = self.eval_steps = min(_MOST_STEPS_UNSAVED, math.ceil(steps / _EVALUATIONS))

    def skip_evaluation(self) -> None:
        self.eval_strategy, self.load_best_model_at_end, self.metric_for_best_model = IntervalStrategy.NO, False, None
