"""Checks which tokens a model will really see. Call `check(trainer)` before `trainer.train()`."""

from ._checking import check, show
from ._command import CommandError
from ._report import Finding, FindingsError, Report
from ._row import Row, Token

__all__ = ["CommandError", "Finding", "FindingsError", "Report", "Row", "Token", "check", "show"]
