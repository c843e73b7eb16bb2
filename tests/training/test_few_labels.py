import pytest
import torch
from transformers import pipeline

from eventbert import BertForTriggerFreeEventDetection as Detector
from eventbert.cli.settings import DEFAULT_ENCODER
from eventbert.training import classifier_start
from eventbert.training.classifier_start import name_as_words
from eventbert.training.few_labels import threshold_for_mix

FROZEN = {"max_steps": 1, "learning_rate": 0.0, "head_learning_rate": 0.0, "holdout_share": 0}


def labelled(text, *types):
    return {"text": text, "events": [{"type": name} for name in types]}


def scores(model, text):
    events = pipeline("event-detection", model=model)(text, threshold=0)
    return {event["type"]: event["score"] for event in events}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("PatchVulnerability", "patch vulnerability"),
        ("end_position", "end position"),
        ("Life:Be-Born", "life be born"),
        ("IPO", "ipo"),
        ("灾害/意外-地震", "灾害 意外 地震"),
        ("+", "+"),
    ],
)
def test_type_names_are_read_as_words(name, words):
    assert name_as_words(name) == words


def test_two_examples_a_type_detect_other_wordings_with_a_real_encoder(make_trainer):
    data = [
        labelled("A blaze gutted the warehouse on Monday.", "Fire"),
        labelled("Two homes burned down in the north of the town.", "Fire"),
        labelled("The singer married her drummer in June.", "Wedding"),
        labelled("The couple wed in a small church.", "Wedding"),
        labelled("Prices were flat in March."),
        labelled("The museum has a small garden."),
    ]
    trainer = make_trainer(Detector, source=DEFAULT_ENCODER, data=data, save_strategy="no", **FROZEN)
    trainer.train()
    texts = ["工厂昨晚发生火灾。", "他们上周举行了婚礼。", "The bus leaves at noon."]
    found = pipeline("event-detection", model=trainer.model)(texts, threshold=0.5)
    assert [[event["type"] for event in events] for events in found] == [["Fire"], ["Wedding"], []]


@pytest.mark.parametrize("pooling", ["tokens", "mean"])
def test_names_tell_apart_types_that_have_the_same_examples(make_trainer, pooling):
    data = [labelled("Ann likes Lyon", "Weather", "Police"), labelled("Bob is in Hamburg")]
    trainer = make_trainer(Detector, data=data, config={"pooling": pooling}, **FROZEN)
    trainer.train()
    model = trainer.model.eval()
    assert model.config.types == ["Police", "Weather"]
    assert model(**model.tokenizer(["police", "weather"], return_tensors="pt")).logits.argmax(1).tolist() == [0, 1]


@pytest.mark.parametrize("pooling", ["tokens", "mean", "cls"])
def test_the_start_puts_even_odds_between_the_examples_and_the_rest(make_trainer, pooling):
    data = [labelled("Ann died", "Die"), labelled("The weather is nice"), labelled("Bob likes the weather")]
    trainer = make_trainer(Detector, data=data, config={"pooling": pooling}, **FROZEN)
    trainer.train()
    event, *others = (scores(trainer.model, record["text"])["Die"] for record in data)
    assert event > 0.5 > max(others)


def test_types_that_were_learned_keep_their_weights(make_trainer, detector, detector_folder, records):
    data = [*records[:30], labelled("Ann likes the weather.", "Weather")]
    trainer = make_trainer(Detector, source=detector_folder, data=data, **FROZEN)
    trainer.train()
    assert trainer.model.config.types == ["Arrest-Jail", "Die", "Weather"]
    assert torch.equal(trainer.model.classifier.weight[:2], detector.model.classifier.weight)
    assert scores(trainer.model, "Ann likes the weather.")["Weather"] > scores(trainer.model, "Ann died.")["Weather"]


@pytest.mark.parametrize("room", [0, 12])
def test_texts_past_the_samples_room_still_train(make_trainer, monkeypatch, room):
    monkeypatch.setattr(classifier_start, "_MOST_TOKENS", room)
    data = [labelled("Ann died " * 20, "Die"), labelled("Police arrested Bob", "Arrest"), labelled("Nice")]
    trainer = make_trainer(Detector, data=data, max_steps=2)
    assert 0 < trainer.train().training_loss < 100


@pytest.mark.parametrize(("quiet", "threshold"), [(0, 0.71), (2, 0.67), (6, 0.5), (9, 0.5)])
def test_the_threshold_rises_with_the_share_of_events(quiet, threshold):
    assert threshold_for_mix([labelled("a")] * quiet + [labelled("b", "Die")] * (10 - quiet)) == threshold


def test_a_handful_of_held_out_texts_chooses_nothing(make_trainer):
    trainer = make_trainer(Detector, max_steps=20, config={"threshold": 0.93})
    trainer.train()
    assert trainer.state.best_global_step == 20
    assert trainer.model.config.threshold == 0.64  # 38 of 54 texts have events: odds of 0.70 / 0.4
    assert "type_f1" in trainer.model.config.training_summary["scores"]


def test_few_labels_get_a_short_run(make_trainer):
    assert make_trainer(Detector).args.num_train_epochs == 10
    assert make_trainer(Detector, start_classifier=False).args.num_train_epochs == 30


def test_a_dev_set_that_was_given_chooses_however_small(make_trainer, records):
    trainer = make_trainer(Detector, dev=records[100:110], max_steps=5)
    trainer.train()
    last = [entry for entry in trainer.state.log_history if "eval_f1" in entry][-1]
    assert last["eval_selection_score"] == pytest.approx(last["eval_f1"])
    assert "eval_threshold" in last
