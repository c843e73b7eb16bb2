"""Fit a model's labels to its training data."""

import logging
from collections import Counter
from collections.abc import Sequence

import torch

from ..corpora import Record
from ..modeling import BertDgcnnConfig, EventModel

logger = logging.getLogger(__name__)


def share_with_events(records: Sequence[Record]) -> float:
    return sum(bool(record["events"]) for record in records) / len(records)


def fit_labels(model: EventModel, records: Sequence[Record]) -> list[int]:
    """Give the model the data's types and roles, keeping what it has learned for those that it had.

    Labels that were set on an untrained model stay, if they cover the data. New types start at their base rate,
    and their ids are returned.
    """
    config = model.config
    counts = Counter(name for record in records for name in {event["type"] for event in record["events"]})
    if not counts:
        raise ValueError("The training data has no events, so there is nothing to learn.")
    roles: dict[str, set[str]] = {name: set() for name in counts}
    if isinstance(config, BertDgcnnConfig):
        for event in (event for record in records for event in record["events"]):
            roles[event["type"]].update(argument["role"] for argument in event.get("arguments", ()))

    known = config.types
    learned = known if config.training_summary else []
    covered = all(name in known and names <= set(config.roles.get(name, ())) for name, names in roles.items())
    if learned or not covered:
        if removed := [name for name in known if name not in counts]:
            logger.warning("The data lacks these types, so the model drops them: %s", ", ".join(removed))
        model.set_labels(sorted(counts), {name: sorted(roles[name]) for name in sorted(counts)})
    new = {index: name for index, name in enumerate(config.types) if name not in learned}
    with torch.no_grad():
        for index, name in new.items():
            model.classifier.bias[index] = torch.logit(torch.tensor((counts[name] + 1) / (len(records) + 2)))
    return list(new)
