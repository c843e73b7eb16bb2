"""Start a detector's new types from their names and examples, before the encoder moves.

From random weights, a few labels are learned by heart through whatever words set them apart. From here, the words that
mean what the type's name and its other examples mean are ahead from the first step.
"""

import random
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ..modeling.packing import encode
from ..modeling.pooling import pool_windows, sentence_vectors
from ..pipelines.batching import length_batches
from ..tokenization.collators import Example
from ..tokenization.windows import Window, WindowTokenizer

_NO_EVENT = -1
_MOST_A_TYPE = 32
_MOST_TEXTS = 1000
_MOST_TOKENS = 100_000
_BATCH_TOKENS = 1024
# In units in which the mean token stands 1 from the centre of all, so that they suit any encoder.
_PROTOTYPE_LENGTH = 20.0


def name_as_words(name: str) -> str:
    """`PatchVulnerability` and `patch_vulnerability` both become `patch vulnerability`."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().lower() or name


def _draw(examples: Sequence[Example], type_count: int, seed: int) -> list[Example]:
    """Some texts of every type and some without events, so that the cost does not grow with the data."""
    most = max(1, min(_MOST_A_TYPE, _MOST_TEXTS // type_count))
    counts: Counter[int] = Counter()
    drawn, room = [], _MOST_TOKENS
    for example in random.Random(seed).sample(examples, len(examples)):
        length = sum(len(window.ids) for window in example.windows)
        wanted = any(counts[i] < most for i in example.types) if example.types else counts[_NO_EVENT] < 4 * _MOST_A_TYPE
        if wanted and length <= room:
            drawn.append(example)
            counts.update(example.types or [_NO_EVENT])
            room -= length
    return drawn


def _scored_vectors(model: Any, tokenizer: WindowTokenizer, texts: Sequence[list[Window]]) -> tuple[Tensor, Tensor]:
    """What the classifier scores, a token or a window a row, and each row's text."""
    owners = {window: index for index, windows in enumerate(texts) for window in windows}
    vectors, rows = [], []
    for batch in length_batches(
        list(owners), lambda w: len(w.ids), token_budget=_BATCH_TOKENS, padding_budget=_BATCH_TOKENS, batch_size=None
    ):
        ids, mask = (values.to(model.device) for values in tokenizer.pad(batch).values())
        states = encode(model.bert, ids, mask).float()
        if model.config.pooling != "tokens":
            states, mask = sentence_vectors(states, mask, model.config.pooling)[:, None], mask[:, :1]
        vectors.append(states[mask.bool()])
        rows.append(mask.new_tensor([owners[window] for window in batch]).repeat_interleave(mask.sum(1)))
    return torch.cat(vectors), torch.cat(rows)


def _name_vectors(model: Any, tokenizer: WindowTokenizer, names: list[str]) -> Tensor:
    tokenized = tokenizer([name_as_words(name) for name in names])
    vectors, owners = _scored_vectors(model, tokenizer, [tokens.windows for tokens in tokenized])
    own = (vectors[owners == index] for index in range(len(names)))
    # [CLS] and [SEP] would be most of a short name, and are alike in all.
    return torch.stack([(rows[1:-1] if len(rows) > 2 else rows).mean(0) for rows in own])


def _text_logits(vectors: Tensor, texts: Tensor, weights: Tensor) -> Tensor:
    logits = vectors @ weights.T
    peaks = pool_windows(logits, texts, "amax")
    return pool_windows((logits - peaks[texts]).exp(), texts, "sum").log() + peaks


def _best_cut(logits: Tensor, labels: Tensor) -> Tensor:
    """The logit at which F1 peaks. All types share it: a few examples cannot place one each."""
    ranked, order = logits.flatten().sort(descending=True, stable=True)
    found = torch.arange(1, len(ranked) + 1, device=ranked.device)
    last = int((labels.flatten()[order].cumsum(0) / (found + labels.sum())).argmax())
    return ranked[last : last + 2].mean()


@torch.no_grad()
def start_classifier(model: Any, examples: Sequence[Example], type_ids: list[int], *, seed: int) -> None:
    """Set the classifier's rows for these types."""
    config, classifier = model.config, model.classifier
    drawn = _draw(examples, config.type_count, seed)
    if not drawn:  # every text is longer than the sample may be
        return
    tokenizer = WindowTokenizer(model.tokenizer, config)
    model.eval()
    vectors, texts = _scored_vectors(model, tokenizer, [example.windows for example in drawn])
    name_vectors = _name_vectors(model, tokenizer, [config.id2label[type_id] for type_id in type_ids])
    labels = vectors.new_tensor([[type_id in example.types for type_id in type_ids] for example in drawn])

    centre = vectors.mean(0)
    spread = (vectors - centre).norm(dim=1).mean().clamp(min=1e-3)
    vectors = (vectors - centre) / spread
    class_vectors = labels.T @ pool_windows(vectors, texts, "mean")
    directions = functional.normalize(class_vectors) + functional.normalize(name_vectors - centre)
    weights = _PROTOTYPE_LENGTH * functional.normalize(directions)
    cut = _best_cut(_text_logits(vectors, texts, weights), labels)
    classifier.weight[type_ids] = (weights / spread).to(classifier.weight)
    classifier.bias[type_ids] = (classifier.offset - cut - weights @ centre / spread).to(classifier.bias)
