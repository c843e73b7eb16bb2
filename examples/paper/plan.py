"""Which runs make up each of the paper's experiments."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

PLAIN = "plain"
DEFAULT = "default recipe"
METHODS = ("self-supervised, dropout", "supervised, dropout", "self-supervised, mask", "supervised, mask")
PAPER_TEMPERATURES = {
    "chinese": dict(zip(METHODS, (0.3, 0.3, 0.3, 0.4), strict=True)),
    "english": dict(zip(METHODS, (0.4, 0.1, 0.1, 0.4), strict=True)),
}
TEMPERATURES = (0.1, 0.2, 0.3, 0.4, 0.5)
FIXED_WEIGHTS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)
WEIGHTED_METHODS = ("supervised, dropout", "self-supervised, mask")


@dataclass(frozen=True)
class Run:
    """One training. A `weight` is a fixed λ; without one the weights are learned."""

    method: str
    seed: int = 0
    learning_rate: float | None = None
    temperature: float | None = None
    weight: float | None = None
    adapted: bool = False

    def flags(self) -> list[str]:
        settings = {"seed": self.seed, "learning_rate": self.learning_rate, "temperature": self.temperature}
        named: dict[str, object] = {name: value for name, value in settings.items() if value is not None}
        if self.method == PLAIN:
            named["contrastive_loss"] = "none"
        elif self.method != DEFAULT:
            named["contrastive_loss"], named["view"] = self.method.split(", ")
        if self.weight is not None:
            named |= {"loss_weighting": "fixed", "contrastive_weight": self.weight}
        return [word for name, value in named.items() for word in (f"--{name}", str(value))]


# Each method's run with its chosen rate and temperature.
Tuned = Mapping[str, Run]


def rate_giver(method: str) -> str:
    """The mask view costs twice as much, so it takes the rate that its loss did best with under the dropout view."""
    return method.replace("mask", "dropout")


def rows(tuned: Tuned, seed: int) -> list[Run]:
    contrastive = [replace(tuned[name], seed=seed, adapted=adapted) for adapted in (False, True) for name in METHODS]
    return [replace(tuned[PLAIN], seed=seed), *contrastive]


def temperature_sweep(run: Run) -> list[Run]:
    return [replace(run, temperature=temperature) for temperature in TEMPERATURES]


def weight_sweep(tuned: Tuned) -> list[Run]:
    return [replace(tuned[name], weight=weight) for name in WEIGHTED_METHODS for weight in (None, *FIXED_WEIGHTS)]
