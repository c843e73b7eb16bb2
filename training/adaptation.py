"""Masked-LM training of an encoder on the task's own text."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import BertForMaskedLM, Trainer, set_seed
from transformers.modeling_outputs import MaskedLMOutput

from ..hub.loading import resolve_name, stored_model_type
from ..hub.weights import encoder_tokenizer, quietly
from ..modeling import TriggerFreeConfig
from ..modeling.packing import encode
from ..tokenization.collators import MaskingCollator
from ..tokenization.windows import Window, WindowTokenizer
from .arguments import EventTrainingArguments
from .output_folder import check_output_folder, remove_checkpoints

logger = logging.getLogger(__name__)

_UNSEEN_COUNT = 0.01


class _ChosenTokensMaskedLM(BertForMaskedLM):
    """Scores the vocabulary at the chosen tokens only. With 250,000 entries, all tokens would cost gigabytes."""

    accepts_loss_kwargs = False

    def forward(self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor, **kwargs: Any) -> Any:  # type: ignore[override]
        chosen = labels != -100
        logits = self.cls(encode(self.bert, input_ids, attention_mask)[chosen])
        # A sum, since a small batch may have no chosen token, and the mean of none is not a number.
        return MaskedLMOutput(
            loss=functional.cross_entropy(logits, labels[chosen], reduction="sum") / max(1, len(logits))
        )


@torch.no_grad()
def _start_at_frequencies(model: BertForMaskedLM, windows: Sequence[Window]) -> None:
    """Otherwise the encoder is bent to tell a new head which tokens are common."""
    ids = np.concatenate([window.ids[1:-1] for window in windows])
    counts = torch.from_numpy(np.bincount(ids, minlength=model.config.vocab_size)) + _UNSEEN_COUNT
    model.cls.predictions.decoder.bias.copy_((counts / counts.sum()).log())


def adapt_encoder(
    encoder: str, texts: Sequence[str], args: EventTrainingArguments, *, mask_probability: float = 0.1
) -> None:
    """Save a BERT checkpoint to `args.output_dir`. Of the chosen tokens 80% are masked, 10% replaced, 10% kept."""
    resume, encoder = check_output_folder(args), resolve_name(encoder)
    if args.lora_rank or args.frozen_layers or args.push_to_hub:
        raise ValueError("Adaptation does not take lora_rank, frozen_layers or push_to_hub.")
    if (found := stored_model_type(encoder)) not in ("bert", None):
        raise ValueError(f"Adaptation takes a plain BERT encoder, and {encoder} is a {found!r} model.")
    window_config = TriggerFreeConfig.from_pretrained(encoder)
    set_seed(args.seed)
    with quietly():
        loaded: Any = _ChosenTokensMaskedLM.from_pretrained(encoder, output_loading_info=True, dtype="float32")
    model, info = loaded
    if any(key.startswith("bert.") for key in info["missing_keys"]):
        raise ValueError(f"The weights of {encoder} do not fit a BERT encoder.")
    model.bert.embeddings.requires_grad_(not args.freeze_embeddings)
    tokenizer = encoder_tokenizer(encoder, window_config)
    window_tokenizer = WindowTokenizer(tokenizer, window_config)
    windows = [window for tokens in window_tokenizer(texts) for window in tokens.windows if window.owned]
    if not windows:
        raise ValueError("There is no text to adapt the encoder to.")
    if info["missing_keys"]:
        logger.warning("%s has no masked-LM head. A new one is trained, which needs much text to help.", encoder)
        _start_at_frequencies(model, windows)

    args.fit_to(example_count=len(windows), hidden_size=model.config.hidden_size)
    args.skip_evaluation()
    trainer = Trainer(
        model,
        args,
        train_dataset=windows,
        processing_class=tokenizer,
        data_collator=MaskingCollator(window_tokenizer, mask_probability, seed=args.seed),
    )
    trainer.accelerator.wait_for_everyone()
    if resume is None:
        remove_checkpoints(args)
    trainer.train(resume)
    model.__class__ = BertForMaskedLM  # so that the folder names the stock architecture
    trainer.save_model()
    trainer.accelerator.wait_for_everyone()
