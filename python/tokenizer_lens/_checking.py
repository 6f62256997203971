from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import _trainer
from ._command import run
from ._drawing import counted
from ._report import Finding, Report
from ._row import Row, Token

_MODEL, _BATCHES = "model", "batches.jsonl"

# These guess from a folder what the batches will hold. The batches show it, or disprove it.
_GUESSES = {"pad-is-eos", "double-bos", "reply-mask", "saved-truncation", "no-length-limit"}


def check(subject: Any, *, rows: int = 256, tokenizer: Any = None, restarts: bool = False) -> Report:
    """Checks a trainer, a tokenizer or a model's folder, and prints the report.

    Of a trainer it takes the first `rows` rows, after its collator. `tokenizer` is for a trainer that has none.
    A streamed data set is looked at only with `restarts=True`, which says that reading does not use it up.
    """
    _require_count("rows", rows)
    if _trainer.is_trainer(subject):
        if not subject.is_world_process_zero():
            return Report("this process", unchecked=["anything, as only the main process checks"])
        report = _check_trainer(subject, rows, tokenizer, restarts)
    elif isinstance(subject, (str, os.PathLike)):
        result = run("check", os.path.abspath(subject))
        report = Report(os.fspath(subject), _in_files(result), _unchecked(result))
    elif _trainer.is_tokenizer(subject):
        with _scratch() as scratch:
            subject.save_pretrained(scratch / _MODEL)
            report = _check_saved(scratch, "the tokenizer")
    else:
        raise TypeError(f"check() takes a trainer, a tokenizer or a model's folder, not {type(subject).__name__}.")
    report._speak()
    return report


def show(trainer: Any, row: int = 1, *, tokenizer: Any = None, restarts: bool = False) -> Row | None:
    """Prints a row of the trainer's batches, with its trained tokens marked. Rows count from 1, as in `check`.

    It gives None on any process but the main one.
    """
    _require_count("row", row)
    if not _trainer.is_trainer(trainer):
        raise TypeError(f"show() takes a trainer, not {type(trainer).__name__}.")
    if not trainer.is_world_process_zero():
        return None
    with _scratch() as scratch:
        _trainer.write_model(trainer, tokenizer, scratch / _MODEL)
        try:
            _trainer.write_batches(trainer, row, restarts, scratch / _BATCHES)
        except _trainer.CannotLook as reason:
            raise ValueError(f"The trainer's batches cannot be shown, as {reason}.") from None
        result = run("check-data", _MODEL, _BATCHES, "--row", str(row), cwd=scratch)
    sides = [result, *([result["rejected"]] if "rejected" in result else [])]
    tokens = [Token(**token) for side in sides for token in side["tokens"]]
    stretches = [(stretch["text"], stretch["fate"]) for side in sides for stretch in side["stretches"]]
    shown = Row(row, tokens, stretches, _in_rows(result))
    shown._speak()
    return shown


def _check_trainer(trainer: Any, rows: int, tokenizer: Any, restarts: bool) -> Report:
    with _scratch() as scratch:
        _trainer.write_model(trainer, tokenizer, scratch / _MODEL)
        report = _check_saved(scratch, "the tokenizer")
        try:
            _trainer.write_batches(trainer, rows, restarts, scratch / _BATCHES)
        except _trainer.CannotLook as reason:
            report.unchecked.append(f"the trainer's batches, as {reason}")
            return report
        result = run("check-data", _MODEL, _BATCHES, cwd=scratch)
    [totals] = result["files"]
    report.rows = totals["rows"]
    report.subject += (
        f" and the first {counted(report.rows, 'row')} of the batches, "
        f"with {totals['trained']:,} of {counted(totals['tokens'], 'token')} trained"
    )
    report.findings = _in_rows(result) + [
        one for one in report.findings if not (totals["kept"] and one.rule in _GUESSES)
    ]
    report.unchecked += [f"{counted(one['rows'], 'row')}, as {one['reason']}" for one in totals["unchecked"]]
    return report


def _check_saved(scratch: Path, subject: str) -> Report:
    """The user has never seen these files, has the weights elsewhere, and runs one version of transformers."""
    result = run("check", _MODEL, "--target", _trainer.loader_name(), cwd=scratch)
    findings = [_finding(one, Path(one["file"]).name) for one in result["findings"] if one["rule"] != "version-skew"]
    return Report(subject, findings, [what for what in _unchecked(result) if "no weights" not in what])


def _finding(found: dict[str, Any], place: str) -> Finding:
    return Finding(found["rule"], found["severity"], found["message"], place)


def _in_files(result: dict[str, Any]) -> list[Finding]:
    return [_finding(one, f"{one['file']}:{one['line']}:{one['column']}") for one in result["findings"]]


def _in_rows(result: dict[str, Any]) -> list[Finding]:
    return [_finding(one, f"row {one['line']}") for one in result["findings"]]


def _unchecked(result: dict[str, Any]) -> list[str]:
    return [f"{one['what']}, as {one['why']}" for one in result["unchecked"]]


def _require_count(name: str, value: object) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value < 1:
        raise ValueError(f"{name} must be a whole number from 1, not {value!r}.")


@contextmanager
def _scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="tokenizer-lens-") as name:
        # Else a configuration file above the temporary folder would count.
        Path(name, ".tokenizer-lens.json").write_text("{}", encoding="utf-8")
        yield Path(name)
