"""One Trainer for both models."""

import json
import logging
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import gather_object
from safetensors.torch import load_file, save_file
from transformers import Trainer, set_seed
from transformers.trainer_utils import PredictionOutput
from transformers.utils import CONFIG_NAME

from ..corpora import read_records
from ..evaluation.report import headline, score_events
from ..evaluation.thresholds import Readings, choose_thresholds, decode_all, read_all, score_readings
from ..hub.publishing import open_repository, push_folder
from ..hub.weights import encoder_tokenizer, load_tokenizer
from ..modeling import BertForTriggerFreeEventDetection
from ..pipelines import EventDetectionPipeline, pipeline_for
from . import encoder_tuning
from .arguments import EventTrainingArguments
from .classifier_start import start_classifier
from .distillation import Teacher
from .few_labels import has_few_labels, threshold_for_mix
from .holdout import hold_out
from .labels import fit_labels
from .output_folder import check_output_folder, remove_checkpoints
from .preparation import prepare_training
from .summary import describe_scores

logger = logging.getLogger(__name__)

_CHOSEN_FIELDS = ("threshold", "argument_threshold", "link_threshold", "training_summary")


class EventTrainer(Trainer):
    """Trains either model on records: a `load_events` dataset, a list of dicts or a path.

    The labels come from `train_dataset`, and without `eval_dataset` part of it is set aside. Each evaluation
    during training chooses thresholds and stores them in the model's config, and so in the next checkpoint.
    What is set aside from a detector's few labels is only scored.

    With a `teacher`, the model is its student (see `make_student`), and also learns its states and scores.
    """

    args: EventTrainingArguments
    model: Any
    train_dataset: Any
    hub_model_id: Any

    def __init__(
        self,
        model: Any,
        args: EventTrainingArguments | None = None,
        *,
        train_dataset: Any = None,
        eval_dataset: Any = None,
        processing_class: Any = None,
        teacher: Any = None,
        **kwargs: Any,
    ) -> None:
        args = args or EventTrainingArguments(output_dir="trainer_output")
        if not isinstance(args, EventTrainingArguments):
            raise TypeError("EventTrainer takes EventTrainingArguments, which has every field of TrainingArguments.")
        if kwargs.get("compute_metrics"):
            raise TypeError("EventTrainer computes its own metrics. For others, score the events from `predict`.")
        if args.n_gpu > 1:
            # DataParallel would cut a batch between the windows of one text.
            logger.warning("Using one GPU. To use all %d, start with `accelerate launch --multi_gpu`.", args.n_gpu)
            args._n_gpu = 1
        set_seed(args.seed)
        given = processing_class
        model.tokenizer = load_tokenizer(model) if given is None else encoder_tokenizer(given, model.config)
        dev = None if eval_dataset is None else read_records(eval_dataset)
        collator = examples = None
        self._types_to_start: list[int] = []
        self._dev_chooses = True
        self.teacher = None if teacher is None else Teacher(teacher)
        if train_dataset is not None:
            records = read_records(train_dataset)
            if model.config.runtime != "torch":
                raise ValueError("An ONNX export cannot be trained. Train the model that it came from.")
            if self.teacher is None:
                new_types = fit_labels(model, records)
                if args.start_classifier and isinstance(model, BertForTriggerFreeEventDetection):
                    self._types_to_start = new_types
            else:
                self.teacher.check_labels(records)
            few_labels = bool(self._types_to_start) and has_few_labels(records)
            if dev is None:
                self._dev_chooses = not few_labels
                records, dev = hold_out(records, args.holdout_share, seed=args.seed)
                # With nothing held out, a threshold that was given is the one to keep.
                if few_labels and (dev or model.config.threshold == type(model.config).threshold):
                    model.config.threshold = threshold_for_mix(records)
                logger.info("Training on %d texts, with %d set aside.", len(records), len(dev))
            collator, examples = prepare_training(model, args, records, teacher, few_labels=few_labels)
        if not dev:
            args.skip_evaluation()
        self._loss_parts: dict[str, list[torch.Tensor]] = defaultdict(list)
        super().__init__(
            model,
            args,
            train_dataset=examples,
            eval_dataset=dev or None,
            processing_class=model.tokenizer,
            **{"data_collator": collator, **kwargs},
        )

    def train(self, resume_from_checkpoint: str | bool | None = None, *args: Any, **kwargs: Any) -> Any:
        resume_from_checkpoint = check_output_folder(self.args, resume_from_checkpoint)
        self.accelerator.wait_for_everyone()
        if resume_from_checkpoint is None:
            remove_checkpoints(self.args)
        encoder_tuning.choose_trained_weights(self.model, self.args)
        if self.args.use_cpu and self.args.bf16:  # where the fused attention is five times slower
            self.model.set_attn_implementation("eager")
        if self._types_to_start and resume_from_checkpoint is None:
            start_classifier(self.model, self.train_dataset, self._types_to_start, seed=self.args.seed)
        self._types_to_start = []
        output = super().train(resume_from_checkpoint, *args, **kwargs)
        if encoder_tuning.has_lora(self.model):
            encoder_tuning.fold_lora(self.model)
        if self.eval_dataset and "scores" not in self.model.config.training_summary:
            self.evaluate(choose=True)
        return output

    def create_optimizer(self, model: Any = None) -> Any:
        if self.optimizer is None:
            model, args = self.model if model is None else model, self.args
            decayed = set(self.get_decay_parameter_names(model))
            groups: dict[tuple[Any, float], list[Any]] = defaultdict(list)
            for name, parameter in model.named_parameters():
                if "loss_weights." in name:
                    groups[args.loss_weight_learning_rate, 0.0].append(parameter)
                elif parameter.requires_grad:
                    rate = args.learning_rate if "bert." in name else args.head_learning_rate
                    groups[rate, args.weight_decay * (name in decayed)].append(parameter)
            optimizer_class, options = self.optimizer_cls_and_kwargs or self.get_optimizer_cls_and_kwargs(args, model)
            self.optimizer = optimizer_class(
                [{"params": params, "lr": rate, "weight_decay": decay} for (rate, decay), params in groups.items()],
                **options,
            )
        return self.optimizer

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        loss, outputs = super().compute_loss(model, inputs, True, num_items_in_batch)
        taught = self.teacher.losses(inputs, outputs) if self.teacher else {}
        loss = loss + sum(taught.values())
        for name, part in (outputs["losses"] | taught).items():
            self._loss_parts[name].append(part.detach().mean())
        return (loss, outputs) if return_outputs else loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            logs |= {f"loss_{name}": torch.stack(parts).mean().item() for name, parts in self._loss_parts.items()}
            self._loss_parts.clear()
            if self.model.loss_weights is not None:
                logs |= {f"weight_{name}": weight for name, weight in self.model.loss_weights.current().items()}
        super().log(logs, start_time)

    def evaluate(
        self,
        eval_dataset: Any = None,
        ignore_keys: Any = None,
        metric_key_prefix: str = "eval",
        *,
        choose: bool = False,
    ) -> dict[str, float]:
        """Score through the pipeline. Outside training the stored thresholds are used, unless `choose` is set."""
        records: Any = self.eval_dataset if eval_dataset is None else read_records(eval_dataset)
        if not records:
            raise ValueError("There is no data to evaluate on.")
        pipe, readings = self._read(records)
        references = [record["events"] for record in records]

        config = self.model.config
        choose = choose or (self.is_in_train and eval_dataset is None)
        can_choose = self._dev_chooses or eval_dataset is not None
        thresholds = choose_thresholds(pipe, readings, references) if choose and can_choose else {}
        config.update(thresholds)
        scores = score_readings(pipe, readings, references)
        if choose:
            config.training_summary = config.training_summary | describe_scores(scores)
        figures = headline(scores) | thresholds
        figures["f1"] = figures.get("exact_f1", figures["type_f1"])
        # A small dev set gives many ties, and the later checkpoint is then the better one.
        figures["selection_score"] = figures["f1"] * can_choose + 1e-12 * self.state.global_step
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in figures.items()}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def predict(self, test_dataset: Any, ignore_keys: Any = None, metric_key_prefix: str = "test") -> Any:
        """`predictions` holds each record's events, `label_ids` its gold events."""
        records = read_records(test_dataset)
        predictions, references = decode_all(*self._read(records)), [record["events"] for record in records]
        scores = headline(score_events(predictions, references, arguments=bool(self.model.config.roles)))
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in scores.items()}
        return PredictionOutput(predictions, references, metrics)  # type: ignore[arg-type]

    def _read(self, records: Any) -> tuple[EventDetectionPipeline, Readings]:
        """Each process reads its share, and all get the whole."""
        pipe = pipeline_for(self.model, device=self.model.device)
        share = range(self.args.process_index, len(records), self.args.world_size)
        readings = read_all(pipe, [records[index]["text"] for index in share])
        by_index = dict(gather_object(list(zip(share, readings, strict=True))))
        return pipe, [by_index[index] for index in range(len(records))]

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        if not self.args.should_save:
            return
        folder = Path(output_dir or str(self.args.output_dir))
        uses_lora = encoder_tuning.has_lora(self.model)
        # Merged, so that every checkpoint opens in the pipeline as it is. The pickled arguments are left out.
        self.model.save_pretrained(
            folder, state_dict=encoder_tuning.merged_weights(self.model) if uses_lora else state_dict
        )
        if uses_lora:
            save_file(encoder_tuning.trained_weights(self.model), folder / encoder_tuning.TRAINED_WEIGHTS_NAME)

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        folder = Path(resume_from_checkpoint)
        stored = json.loads((folder / CONFIG_NAME).read_text(encoding="utf-8"))
        trained = folder / encoder_tuning.TRAINED_WEIGHTS_NAME
        same_labels = stored["label2id"] == self.model.config.label2id and stored["roles"] == self.model.config.roles
        if not same_labels or trained.exists() != encoder_tuning.has_lora(self.model):
            raise ValueError(f"{folder} was trained with other labels or another lora_rank, so it cannot be resumed.")
        if trained.exists():
            self.model.load_state_dict(load_file(trained), strict=False)
        else:
            super()._load_from_checkpoint(resume_from_checkpoint, model)
        self.model.config.update({name: stored[name] for name in _CHOSEN_FIELDS if name in stored})

    def _load_best_model(self) -> None:
        self.accelerator.wait_for_everyone()
        self._load_from_checkpoint(str(self.state.best_model_checkpoint))

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        if self.is_world_process_zero():
            name = self.args.hub_model_id or Path(str(self.args.output_dir)).absolute().name
            private = self.args.hub_private_repo if private is None else private
            self.hub_model_id = open_repository(name, private=private, token=token or self.args.hub_token)
        self.push_in_progress = None

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        """Only the finished model is pushed: the stock method uploads whatever lies in the output folder."""

    def push_to_hub(  # type: ignore[override]
        self,
        commit_message: str | None = "End of training",
        *,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
    ) -> Any:
        """Save to the output folder, then upload the model's own files to `hub_model_id`."""
        self.save_model(_internal_call=True)
        if not self.is_world_process_zero():
            return None
        self.init_hf_repo(token, private)
        return push_folder(
            Path(str(self.args.output_dir)),
            str(self.hub_model_id),
            token=token or self.args.hub_token,
            commit_message=commit_message,
            revision=revision or self.args.hub_revision,
        )

    def create_model_card(self, *args: Any, **kwargs: Any) -> None:
        """Saving writes the card."""
        self.save_model(_internal_call=True)
