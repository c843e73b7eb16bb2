"""Time `EventTrainer` beside the stock `Trainer`: the same encoder, texts, batch size, loss and trained weights."""

import tempfile
from typing import Any

from timing import medians_in_turn, print_table
from transformers import BertForSequenceClassification, DataCollatorWithPadding, Trainer, TrainingArguments
from transformers.trainer_callback import PrinterCallback

from eventbert import BertForTriggerFreeEventDetection, EventTrainer, EventTrainingArguments
from eventbert.corpora import Record
from eventbert.hub.weights import encoder_tokenizer

_SETTINGS: dict[str, Any] = {
    "per_device_train_batch_size": 32,
    "num_train_epochs": 1,
    "save_strategy": "no",
    "disable_tqdm": True,
}


def _texts_a_second(trainer: Trainer) -> float:
    trainer.remove_callback(PrinterCallback)
    return trainer.train().metrics["train_samples_per_second"]


def time_trainers(title: str, encoder: str, records: list[Record], rounds: int) -> None:
    types = sorted({event["type"] for record in records for event in record["events"]})

    def stock() -> float:
        model = BertForSequenceClassification.from_pretrained(
            encoder, num_labels=len(types), problem_type="multi_label_classification"
        )
        model.bert.embeddings.requires_grad_(False)
        tokenizer = encoder_tokenizer(encoder, model.config)
        examples = [
            dict(tokenizer(record["text"], truncation=True, max_length=256))
            | {"labels": [float(any(event["type"] == name for event in record["events"])) for name in types]}
            for record in records
        ]
        args = TrainingArguments(folder, **_SETTINGS)
        return _texts_a_second(Trainer(model, args, DataCollatorWithPadding(tokenizer), examples))

    def ours() -> float:
        model = BertForTriggerFreeEventDetection.from_pretrained(encoder, contrastive_loss="none")
        args = EventTrainingArguments(folder, holdout_share=0, start_classifier=False, **_SETTINGS)
        return _texts_a_second(EventTrainer(model, args, train_dataset=records))

    with tempfile.TemporaryDirectory() as folder:
        rates = medians_in_turn([stock, ours], rounds)
    names = ("Trainer, dynamic padding", "EventTrainer")
    rows = [(name, f"{rate:.1f}", f"{rate / rates[0]:.2f}") for name, rate in zip(names, rates, strict=True)]
    print_table(f"{title}: {len(records)} texts, {encoder}", ("", "texts a second", "ratio"), rows)
