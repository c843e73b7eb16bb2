"""The draws that all contenders share."""

import importlib
import random
from collections import Counter
from pathlib import Path

import pytest


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("few_labels")


@pytest.mark.parametrize("seed", range(3))
def test_each_type_gets_its_shots_and_most_test_texts_have_no_event(benchmark, seed):
    corpus = [(str(number), [f"T{number % 10}"] + ["T0"] * (number % 30 == 1)) for number in range(400)]
    train, test = benchmark.keep_types(corpus, corpus, 3, random.Random(seed))
    examples = benchmark.draw_examples(train, 8, random.Random(seed))
    assert list(Counter(name for _, names in examples for name in names or [None]).values()) == [8] * 4
    drawn = benchmark.draw_test(test, 1000, random.Random(seed))
    assert sum(not names for _, names in drawn) / len(drawn) == pytest.approx(0.6, abs=0.005)
