"""The train, dev and test texts of a study. They are the same for every seed."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from eventbert.corpora import Record, read_records
from eventbert.training.holdout import hold_out

PAPER_DOCUMENTS = {"english": (529, 30, 40), "chinese": (521, 64, 64)}


@dataclass
class Splits:
    train: list[Record]
    dev: list[Record]
    test: list[Record]
    # The whole training split, also where `train` is a slice of it.
    adaptation_texts: list[str]


def split_documents(records: Sequence[Record], counts: Sequence[int]) -> list[list[Record]]:
    """A record's document is its id up to the last hyphen, as the ACE readers write it."""
    documents: dict[str, list[Record]] = {}
    for record in records:
        documents.setdefault(str(record.get("id", "")).rpartition("-")[0], []).append(record)
    if "" in documents:
        raise ValueError("To split by document, every record needs an id of the form DOCUMENT-NUMBER.")
    _, dev, test = counts
    if len(documents) <= dev + test:
        raise ValueError(f"The corpus has {len(documents)} documents, and dev and test alone take {dev + test}.")
    # Training takes the rest: copies of the corpus differ a little from the paper's count.
    names = random.Random(0).sample(sorted(documents), len(documents))
    parts = (names[dev + test :], names[:dev], names[dev : dev + test])
    return [[record for name in part for record in documents[name]] for part in parts]


def make_splits(
    train: str, dev: str | None, test: str | None, *, documents: str | None, sizes: Sequence[int] | None
) -> Splits:
    if bool(documents) == bool(test) or (documents and dev):
        raise ValueError("Give either --test, with or without --dev, or --documents.")
    records = read_records(train)
    if documents:
        parts = split_documents(records, PAPER_DOCUMENTS[documents])
    else:
        parts = [*((records, read_records(dev)) if dev else hold_out(records, 0.1, seed=0)), read_records(test)]
    texts = [record["text"] for record in parts[0]]
    if sizes:
        parts = [random.Random(0).sample(part, min(size, len(part))) for part, size in zip(parts, sizes, strict=True)]
    return Splits(*([_types_only(record) for record in part] for part in parts), texts)


def _types_only(record: Record) -> Record:
    return Record(text=record["text"], events=[{"type": event["type"]} for event in record["events"]])
