"""From training records to the examples that the Trainer draws, and the settings that follow from them."""

import logging
from typing import Any

from ..corpora import Record
from ..tokenization.collators import DetectionCollator, ExtractionCollator
from ..tokenization.passages import measure_passage_length
from ..tokenization.windows import WindowTokenizer
from .arguments import EventTrainingArguments
from .labels import share_with_events
from .summary import describe_training

logger = logging.getLogger(__name__)

# A batch of more tokens than this could exhaust memory unless its activations are recomputed.
_MOST_STORED_TOKENS = 12_000


def prepare_training(
    model: Any, args: EventTrainingArguments, records: list[Record], teacher: Any, *, few_labels: bool
) -> tuple[Any, list[Any]]:
    """Fit the config and the arguments to the training records, and tokenize them."""
    config = model.config
    inherited = config.training_summary.get("settings", {}).get("passage_length")
    if teacher is None and config.passage_length in (None, inherited):
        config.passage_length = measure_passage_length([record["text"] for record in records])
    event_share = share_with_events(records)
    args.fit_to(
        example_count=len(records), hidden_size=config.hidden_size, event_share=event_share, few_labels=few_labels
    )
    config.training_summary = describe_training(model, args, records)
    if teacher is not None:
        config.training_summary["teacher_layers"] = teacher.config.num_hidden_layers

    collator_class = ExtractionCollator if config.roles else DetectionCollator
    collator = collator_class(WindowTokenizer(model.tokenizer, config), config, seed=args.seed)
    examples = collator.examples(records)
    if isinstance(collator, ExtractionCollator):
        logger.warning(
            "The tokenizer cannot represent %d of %d gold spans exactly; those are widened to whole tokens.",
            collator.inexact_span_count,
            collator.span_count,
        )
    lengths = sorted(sum(len(window.ids) for window in example.windows) for example in examples)
    if sum(lengths[-args.train_batch_size :]) > _MOST_STORED_TOKENS:
        model.gradient_checkpointing_enable()
    return collator, examples
