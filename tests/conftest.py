"""A tiny random encoder, a toy corpus, and one model of each kind trained on them."""

import json
import random
import re
import string

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

NAMES = ["Ann", "Bob", "Carla", "Dev", "Eve Stone", "张三", "李四"]
PLACES = ["Lyon", "Hamburg", "New York", "北京", "上海"]
# Each template with its events; an event is its type and the role of each blank that it takes.
TEMPLATES = [
    ("{a} died in {x}.", [("Die", {"a": "Victim", "x": "Place"})]),
    ("{a}在{x}去世。", [("Die", {"a": "Victim", "x": "Place"})]),
    ("Police arrested {a} in {x}.", [("Arrest-Jail", {"a": "Person", "x": "Place"})]),
    ("警方在{x}逮捕了{a}。", [("Arrest-Jail", {"a": "Person", "x": "Place"})]),
    ("Police arrested {a} and {b} in {x}.", [("Arrest-Jail", {"a": "Person", "b": "Person", "x": "Place"})]),
    (
        "Police arrested {a} in {x} and {b} in {y}.",
        [("Arrest-Jail", {"a": "Person", "x": "Place"}), ("Arrest-Jail", {"b": "Person", "y": "Place"})],
    ),
    ("{a} died and police arrested {b}.", [("Die", {"a": "Victim"}), ("Arrest-Jail", {"b": "Person"})]),
    ("{a} likes the weather in {x}.", []),
    ("{a}喜欢{x}的天气。", []),
    ("The weather is nice and {a} likes {b}.", []),
]


def toy_records(count, seed):
    chance, records = random.Random(seed), []
    for number in range(count):
        template, events = TEMPLATES[number % len(TEMPLATES)]
        values = dict(zip("abxy", chance.sample(NAMES, 2) + chance.sample(PLACES, 2), strict=True))

        def argument(blank, role, template=template, values=values):
            start = len(template[: template.index(f"{{{blank}}}")].format(**values))
            return {"role": role, "text": values[blank], "start": start, "end": start + len(values[blank])}

        labelled = [{"type": name, "arguments": [argument(*pair) for pair in roles.items()]} for name, roles in events]
        records.append({"id": str(number), "text": template.format(**values), "events": labelled})
    return records


@pytest.fixture(scope="session")
def records():
    return toy_records(300, seed=0)


@pytest.fixture(scope="session")
def train_file(records, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "train.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return str(path)


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory):
    """Like bert-base-chinese, its tokenizer keeps case though its vocabulary has none."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    torch.set_num_threads(1)  # faster for models this small
    text = " ".join([*NAMES, *PLACES, *(template for template, _ in TEMPLATES)]).lower()
    letters = string.ascii_lowercase + string.digits
    pieces = {*re.findall(r"[a-z]+|\S", text), *letters, *(f"##{letter}" for letter in letters), *string.punctuation}
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(pieces)]
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer({piece: index for index, piece in enumerate(vocabulary)}, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary), hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=64
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)


def _train(task, train_file, encoder_folder, folder, *flags):
    from eventbert.cli.main import main

    command = ["train", task, "--train", train_file, "--encoder", encoder_folder, "--output", str(folder), *flags]
    assert main([*command, "--window_length", "32", "--window_overlap", "12", "--disable_tqdm"]) == 0
    return str(folder)


@pytest.fixture(scope="session")
def detector_folder(train_file, encoder_folder, tmp_path_factory):
    """Knows Die ("Ann died in Lyon.", "张三在北京去世。") and Arrest-Jail ("Police arrested Bob in Hamburg.")."""
    return _train(
        "detection", train_file, encoder_folder, tmp_path_factory.mktemp("detector"), "--num_train_epochs", "18"
    )


@pytest.fixture(scope="session")
def extractor_folder(train_file, encoder_folder, tmp_path_factory):
    """The same types, with Victim or Person, and Place."""
    return _train("extraction", train_file, encoder_folder, tmp_path_factory.mktemp("extractor"), "--dgcnn_size", "32")


@pytest.fixture(scope="session")
def detector(detector_folder):
    from transformers import pipeline

    return pipeline("event-detection", model=detector_folder)


@pytest.fixture(scope="session")
def extractor(extractor_folder):
    from transformers import pipeline

    return pipeline("event-extraction", model=extractor_folder)


@pytest.fixture
def make_trainer(encoder_folder, records, tmp_path):
    """An `EventTrainer` on the tiny encoder. `config` goes to the model, all else to the training arguments."""
    from transformers import set_seed

    from eventbert import EventTrainer, EventTrainingArguments

    def make(model_class, *, config=None, data=records[:60], dev=None, source=encoder_folder, **arguments):
        set_seed(0)
        model = model_class.from_pretrained(source, **config or {})
        arguments = {"output_dir": str(tmp_path / "run"), "disable_tqdm": True, **arguments}
        return EventTrainer(model, EventTrainingArguments(**arguments), train_dataset=data, eval_dataset=dev)

    return make
