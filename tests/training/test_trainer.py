import json
from pathlib import Path

import pytest
import torch
from transformers import TrainerCallback, pipeline

from eventbert import BertDgcnnForEventExtraction as Extractor
from eventbert import BertForTriggerFreeEventDetection as Detector
from eventbert import EventTrainer, EventTrainingArguments, load_events
from eventbert.corpora import text_key
from eventbert.training.holdout import hold_out


class Killed(Exception):
    pass


class KillAtStepSix(TrainerCallback):
    def on_step_end(self, args, state, control, **kwargs):
        if state.global_step == 6:
            raise Killed


@pytest.mark.parametrize(
    ("model_class", "config", "lora_rank"),
    [(Detector, {"view": "mask"}, 0), (Detector, {}, 2), (Extractor, {"dgcnn_size": 16}, 0)],
)
def test_a_killed_run_resumes_to_the_same_weights(make_trainer, tmp_path, model_class, config, lora_rank):
    options = {"config": config, "lora_rank": lora_rank, "max_steps": 10, "save_steps": 5}
    unbroken = make_trainer(model_class, output_dir=str(tmp_path / "unbroken"), **options)
    unbroken.train()
    killed = make_trainer(model_class, **options)
    killed.add_callback(KillAtStepSix())
    with pytest.raises(Killed):
        killed.train()
    (tmp_path / "run" / "checkpoint-10").mkdir()  # as if killed while saving
    resumed = make_trainer(model_class, **options)
    resumed.train(resume_from_checkpoint=True)
    torch.testing.assert_close(resumed.model.state_dict(), unbroken.model.state_dict(), atol=0, rtol=0)
    assert resumed.model.config.threshold == unbroken.model.config.threshold


def test_loss_weights_are_learned_logged_and_saved(detector, detector_folder):
    state = json.loads(next(Path(detector_folder).glob("checkpoint-*/trainer_state.json")).read_text())
    last = [entry for entry in state["log_history"] if "loss" in entry][-1]
    assert last["loss_types"] < last["loss_contrastive"]
    assert last["weight_types"] > 0.7 > last["weight_contrastive"]
    assert detector.model.loss_weights.current()["types"] == pytest.approx(last["weight_types"], rel=0.05)


def test_the_best_checkpoint_is_kept_with_its_own_threshold(make_trainer, records, train_file):
    # Asking for the lowest score makes an early checkpoint the best.
    options = {"max_steps": 100, "save_steps": 10, "learning_rate": 5e-3, "greater_is_better": False}
    trainer = make_trainer(Detector, data=load_events(train_file), dev=records[:40], **options)
    trainer.train()
    history = [entry for entry in trainer.state.log_history if "eval_f1" in entry]
    best = min(history, key=lambda entry: entry["eval_selection_score"])
    assert best["eval_f1"] < history[-1]["eval_f1"]
    assert trainer.model.config.threshold == best["eval_threshold"]
    assert trainer.evaluate()["eval_f1"] == best["eval_f1"]
    from_checkpoint = pipeline("event-detection", model=trainer.state.best_model_checkpoint)
    assert from_checkpoint("Ann died.", threshold=0) == pipeline("event-detection", model=trainer.model)(
        "Ann died.", threshold=0
    )


def test_the_defaults_learn_rare_events(make_trainer, records):
    quiet = [
        {"text": f"{record['text']} {index}", "labels": []}
        for index, record in enumerate(records * 7)
        if not record["events"]
    ]
    trainer = make_trainer(Detector, data=records[:100] + quiet)
    trainer.train()
    assert trainer.evaluate(records[100:200])["eval_f1"] > 0.9


def test_an_existing_model_is_overwritten_only_when_asked(make_trainer, tmp_path):
    make_trainer(Detector, max_steps=3).train()
    with pytest.raises(FileExistsError, match="overwrite"):
        make_trainer(Detector, max_steps=1).train()
    make_trainer(Detector, max_steps=1, overwrite=True).train()
    assert [path.name for path in (tmp_path / "run").glob("checkpoint-*")] == ["checkpoint-1"]


def test_changing_the_labels_keeps_what_was_learned(make_trainer, extractor_folder, extractor, records):
    deaths = [record for record in records[:60] if [event["type"] for event in record["events"]] == ["Die"]]
    birth = {"text": "Ann was born.", "events": [{"type": "Be-Born", "arguments": [{"role": "Baby", "text": "Ann"}]}]}
    model = make_trainer(Extractor, source=extractor_folder, data=[*deaths, birth], holdout_share=0).model
    assert model.config.roles == {"Be-Born": ["Baby"], "Die": ["Place", "Victim"]}
    text = "Eve Stone died in Lyon."
    assert pipeline("event-extraction", model=model)(text, types="Die") == extractor(text)


def test_spans_that_split_a_token_are_counted(make_trainer, caplog):
    arguments = [{"role": "Place", "text": "Ham"}, {"role": "Victim", "text": "Ann"}]
    make_trainer(
        Extractor, data=[{"text": "Ann died in Hamburg.", "events": [{"type": "Die", "arguments": arguments}]}]
    )
    assert "cannot represent 1 of 2 gold spans" in caplog.text


@pytest.mark.parametrize("seed", range(3))
def test_holding_out_keeps_duplicates_together_and_every_type_in_training(records, seed):
    rare = [{"text": f"Rare {index}", "events": [{"type": f"Rare{index}"}]} for index in range(30)]
    training, held = hold_out(records + rare, 0.2, seed=seed)
    assert len(training) + len(held) == 330
    assert 55 <= len(held) <= 66
    assert not {text_key(record["text"]) for record in training} & {text_key(record["text"]) for record in held}
    assert all(record in training for record in rare)


@pytest.mark.parametrize(
    ("count", "event_share", "epochs"), [(180, 1, 25), (10_000, 1, 3), (10_000, 0.02, 8), (200_000, 0.02, 1)]
)
def test_the_run_length_follows_the_data(tmp_path, count, event_share, epochs):
    arguments = EventTrainingArguments(output_dir=str(tmp_path))
    arguments.fit_to(example_count=count, hidden_size=800, event_share=event_share)
    assert (arguments.num_train_epochs, arguments.learning_rate) == (epochs, 5e-5)
    assert arguments.save_steps == arguments.eval_steps <= 2000


def test_predict_gives_the_pipelines_events_with_their_scores(extractor, records, tmp_path):
    trainer = EventTrainer(extractor.model, EventTrainingArguments(output_dir=str(tmp_path)))
    output = trainer.predict(records[:10])
    assert output.predictions == extractor([record["text"] for record in records[:10]])
    assert output.metrics["test_grouping_f1"] == 1
