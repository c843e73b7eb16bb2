"""From token states to one score a type and text."""

from torch import Tensor, nn


def mean_over_tokens(states: Tensor, mask: Tensor) -> Tensor:
    weights = mask[..., None].to(states.dtype)
    return (states * weights).sum(1) / weights.sum(1)


def sentence_vectors(states: Tensor, mask: Tensor, pooling: str) -> Tensor:
    return states[:, 0] if pooling == "cls" else mean_over_tokens(states, mask)


def pool_windows(values: Tensor, window_texts: Tensor | None, reduce: str) -> Tensor:
    """Merge the rows that are windows of one text. `window_texts` gives each row's text, counted from 0."""
    if window_texts is None:
        return values
    pooled = values.new_zeros(int(window_texts.max()) + 1, values.shape[1])
    return pooled.scatter_reduce(0, window_texts[:, None].expand_as(values), values, reduce, include_self=False)


class TypeClassifier(nn.Linear):
    """One logit a type.

    With `"tokens"` pooling every token is scored and the log-sum-exp is taken, so one word can carry an event
    however long the sentence is: the model finds triggers without being shown any.
    """

    def __init__(self, width: int, type_count: int, pooling: str, dropout: float) -> None:
        super().__init__(width, type_count)
        self.pooling = pooling
        # About log(30): a fresh head then starts at its bias on a sentence of usual length.
        self.offset = 3.4 if pooling == "tokens" else 0.0
        self.dropout = nn.Dropout(dropout)

    def score(self, states: Tensor, mask: Tensor) -> Tensor:
        if self.pooling != "tokens":
            return self(self.dropout(sentence_vectors(states, mask, self.pooling)))
        logits = self(self.dropout(states)).float().masked_fill(~mask[..., None].bool(), -1e4)
        return logits.logsumexp(1) - self.offset
