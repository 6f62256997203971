"""Writes what a trainer holds in memory as files for the command. It works on copies, and changes nothing."""

from __future__ import annotations

import copy
import json
import logging
import random
from collections.abc import Iterator, Mapping, Sized
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

_IN_THIS_PROCESS = {
    "dataloader_num_workers": 0,
    "dataloader_persistent_workers": False,
    "dataloader_prefetch_factor": None,
    "dataloader_multiprocessing_context": None,
    "dataloader_pin_memory": False,
}

_NO_ROWS = (
    "The trainer has no rows left. TRL drops each row in which nothing is trained: "
    'run "tokenizer-lens check-data" on your data, with your max_length, to see why.'
)


class CannotLook(Exception):
    """Why the batches cannot be seen, as the end of a sentence."""


def is_trainer(subject: object) -> bool:
    return hasattr(subject, "get_train_dataloader") and not isinstance(subject, type)


def is_tokenizer(subject: object) -> bool:
    """A processor counts too."""
    return hasattr(getattr(subject, "tokenizer", subject), "get_vocab") and hasattr(subject, "save_pretrained")


def loader_name() -> str:
    import transformers

    return "v4" if transformers.__version__.startswith("4.") else "v5"


def write_model(trainer: Any, tokenizer: Any, folder: Path) -> None:
    """The tokenizer and the configs, as they will be when training starts."""
    import transformers

    tokenizer = tokenizer or trainer.processing_class or getattr(trainer.data_collator, "tokenizer", None)
    if not is_tokenizer(tokenizer):
        raise ValueError("The trainer has no tokenizer. Give it processing_class=, or pass tokenizer= here.")
    tokenizer.save_pretrained(folder)

    model = trainer.model.get_base_model() if hasattr(trainer.model, "get_base_model") else trainer.model
    if not isinstance(getattr(model, "config", None), transformers.PretrainedConfig):
        return
    twin = SimpleNamespace(
        config=copy.deepcopy(model.config), generation_config=copy.deepcopy(getattr(model, "generation_config", None))
    )
    twin.config.architectures = twin.config.architectures or [type(model).__name__]
    if trainer.processing_class is not None:
        _align_special_tokens(twin, trainer.processing_class)
    twin.config.to_json_file(folder / "config.json")
    if twin.generation_config is not None:
        twin.generation_config.to_json_file(folder / "generation_config.json")


def _align_special_tokens(model: SimpleNamespace, tokenizer: Any) -> None:
    """`train()` starts by writing the tokenizer's IDs into the configs, and warns of that itself."""
    import transformers.trainer_utils

    silenced = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        if hasattr(transformers.trainer_utils, "align_special_tokens"):
            transformers.trainer_utils.align_special_tokens(model, tokenizer)
        elif hasattr(transformers.Trainer, "_align_special_tokens"):
            trainer = SimpleNamespace(model=model, processing_class=tokenizer)
            getattr(transformers.Trainer, "_align_special_tokens")(trainer)  # noqa: B009
    finally:
        logging.disable(silenced)


class _Unprepared:
    """An accelerator that leaves a loader alone. A prepared one is registered, and waits for the other processes."""

    def __init__(self, accelerator: Any) -> None:
        self._accelerator = accelerator

    def __getattr__(self, name: str) -> Any:
        return getattr(self._accelerator, name)

    def prepare(self, loader: Any, **_: Any) -> Any:
        return loader

    prepare_data_loader = prepare


@contextmanager
def _own_chance(seed: int) -> Iterator[None]:
    """The same rows come first each time, and the generators are left as they were."""
    import numpy
    import torch

    states = random.getstate(), numpy.random.get_state(), torch.get_rng_state()
    random.seed(seed)
    numpy.random.seed(seed)
    torch.default_generator.manual_seed(seed)
    try:
        yield
    finally:
        random.setstate(states[0])
        numpy.random.set_state(states[1])
        torch.set_rng_state(states[2])


def _twin_of(trainer: Any, restarts: bool) -> Any:
    import torch

    dataset = trainer.train_dataset
    if dataset is None:
        raise ValueError("The trainer has no train_dataset.")
    if isinstance(dataset, Sized) and len(dataset) == 0:
        raise ValueError(_NO_ROWS)
    is_stream = isinstance(dataset, torch.utils.data.IterableDataset) or not hasattr(dataset, "__getitem__")
    if is_stream and not restarts:
        raise CannotLook("looking could use up a streamed data set. If yours starts anew each time, pass restarts=True")
    twin = copy.copy(trainer)
    twin.train_dataset = copy.copy(dataset) if is_stream else dataset
    twin.data_collator = copy.copy(trainer.data_collator)
    twin.accelerator = _Unprepared(trainer.accelerator)
    twin.args = copy.copy(trainer.args)
    vars(twin.args).update(_IN_THIS_PROCESS)
    return twin


def _rows_in(batch: object) -> list[dict[str, list[int]]]:
    """Of each column that has a list of whole numbers for each row."""
    import torch

    columns = {
        name: value.long().tolist()
        for name, value in (batch.items() if isinstance(batch, Mapping) else [])
        if torch.is_tensor(value) and value.ndim == 2 and (name.endswith("mask") or not value.is_floating_point())
    }
    ids = columns.get("input_ids") or columns.get("chosen_input_ids")
    if not ids:
        raise CannotLook("they hold no input_ids: this trainer tokenizes later")
    if not columns.keys() & {"labels", "completion_mask", "assistant_masks", "chosen_input_ids"}:
        raise CannotLook("they hold no labels of whole numbers. Unless you compute the loss yourself, add those")
    return [{name: rows[at] for name, rows in columns.items() if len(rows) == len(ids)} for at in range(len(ids))]


def _paired(rows: list[dict[str, list[int]]]) -> list[dict[str, list[int]]]:
    """`DPOTrainer` stacks all chosen sides on all rejected ones."""

    def side(name: str, row: dict[str, list[int]]) -> dict[str, list[int]]:
        labels = [id if is_trained else -100 for id, is_trained in zip(row["input_ids"], row["completion_mask"])]
        return {f"{name}_{column}": value for column, value in {**row, "labels": labels}.items()}

    half = len(rows) // 2
    return [side("chosen", one) | side("rejected", other) for one, other in zip(rows[:half], rows[half:])]


def write_batches(trainer: Any, wanted: int, restarts: bool, file: Path) -> None:
    """Whole batches, after the collator, until they hold so many rows."""
    twin = _twin_of(trainer, restarts)
    is_dpo = any(kind.__name__ == "DPOTrainer" for kind in type(trainer).__mro__)
    rows: list[dict[str, list[int]]] = []
    with _own_chance(trainer.args.seed):
        for batch in twin.get_train_dataloader():
            found = _rows_in(batch)
            rows += _paired(found) if is_dpo and "completion_mask" in found[0] else found
            if len(rows) >= wanted:
                break
    if not rows:
        raise ValueError(_NO_ROWS)
    file.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
