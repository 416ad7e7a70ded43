"""A sequence-to-sequence model on this computer. Importing this module needs the `finetune` extra."""

import logging
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from reinflect.errors import InputError, RunError
from reinflect.progress import track

try:
    import torch
    import transformers

    from reinflect.llm.local.tiny_byt5 import tiny_byt5
except ImportError as error:
    raise RunError(
        f"fine-tuned models need torch and transformers ({error}); "
        "in reinflect's folder, run: pip install '.[finetune]'"
    ) from None

TINY = "tiny"

MAX_TOKENS = 2048
"""Attention's memory grows with the square of the length."""
_ANSWERED_TOGETHER = 8
_NOT_SCORED = -100
"""The label that transformers leaves out of the loss."""
_NO_MEMORY = re.compile("out of memory|can't allocate memory|not enough memory")

log = logging.getLogger(__name__)


class Seq2Seq:
    def __init__(self, name: str, seed: int = 0) -> None:
        """`name` is `tiny`, a folder, or a model on the Hugging Face Hub."""
        if not sys.stderr.isatty():
            transformers.logging.disable_progress_bar()
        torch.manual_seed(seed)
        self.network, self._tokenizer = tiny_byt5() if name == TINY else _pretrained(name)
        self._tokenizer.truncation_side = "left"  # The question comes last.
        self._room = min(MAX_TOKENS, getattr(self.network.config, "max_position_embeddings", MAX_TOKENS))
        self.device = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else "cpu"
        with self.needing_memory("choose a smaller model"):
            self.network.to(self.device)

    @contextmanager
    def needing_memory(self, remedy: str) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            # On Apple's GPUs and on the CPU, torch raises a plain RuntimeError.
            if isinstance(error, torch.OutOfMemoryError) or _NO_MEMORY.search(str(error)):
                raise RunError(f"{self.device} is out of memory; {remedy}") from None
            raise

    def loss(self, inputs: Sequence[str], answers: Sequence[str]) -> Any:
        """The mean cross-entropy of the answers' tokens, as a tensor."""
        self.network.train()
        labels = self._encoded(answers)
        return self.network(
            **self._encoded(inputs),
            labels=labels["input_ids"].masked_fill(labels["attention_mask"] == 0, _NOT_SCORED),
        ).loss

    def answer(self, inputs: Sequence[str], max_tokens: Sequence[int]) -> list[str]:
        """Decode greedily. Each input has its own limit, so that its neighbours cannot change its answer."""
        self.network.eval()
        by_length = sorted(range(len(inputs)), key=lambda row: len(inputs[row]))
        answers = [""] * len(inputs)
        for start in track(range(0, len(inputs), _ANSWERED_TOGETHER), "Answering"):
            rows = by_length[start : start + _ANSWERED_TOGETHER]
            with self.needing_memory("close other programs, or train with fewer --shots"):
                written = self.network.generate(
                    **self._encoded([inputs[row] for row in rows]),
                    max_length=min(1 + max(max_tokens[row] for row in rows), self._room),
                    do_sample=False,
                    num_beams=1,
                )
            for row, tokens in zip(rows, written.tolist(), strict=True):
                text = self._tokenizer.decode(tokens[: 1 + max_tokens[row]], skip_special_tokens=True)
                # A byte-level model can write control characters, which no table can hold.
                answers[row] = " ".join("".join(c if c >= " " else " " for c in text).split())
        return answers

    def save(self, folder: Path) -> None:
        self.network.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)

    def _encoded(self, texts: Sequence[str]) -> dict[str, Any]:
        batch = self._tokenizer(
            list(texts),
            padding=True,
            truncation=True,
            max_length=self._room,
            split_special_tokens=True,  # A sentence's own `</s>` is text.
            return_tensors="pt",
        )
        tokens = batch["input_ids"]
        if tokens.shape[1] == self._room:
            log.warning(
                "sequences lose their start at %s tokens; a lower --shots avoids it", f"{self._room:,}"
            )
        if self._tokenizer.unk_token_id is not None and (tokens == self._tokenizer.unk_token_id).any():
            log.warning("this model cannot read or write some of the characters; a byte-level model can")
        return {key: batch[key].to(self.device) for key in ("input_ids", "attention_mask")}


def _pretrained(name: str) -> tuple[Any, Any]:
    name = os.path.expanduser(name)
    try:
        network = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, dtype=torch.float32)
        return network, transformers.AutoTokenizer.from_pretrained(name)
    except Exception as error:  # The hub, the weights' formats and the configurations each have their own.
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"{name}: could not load this as a sequence-to-sequence model: {reason}") from error
