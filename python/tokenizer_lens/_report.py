from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from typing import Literal

from ._drawing import FRAME, Drawable, counted, visible

Severity = Literal["error", "warning", "info"]

_COLOURS: dict[Severity, str] = {"error": "#e5484d", "warning": "#d9a400", "info": "#3b8eea"}


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    place: str
    """Such as "tokenizer_config.json:3:16" or "row 7"."""

    def __str__(self) -> str:
        return visible(f"{self.place}: {self.severity} [{self.rule}] {self.message}")


class FindingsError(Exception):
    """A report has a warning or an error."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(findings)
        self.findings = findings

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


@dataclass
class Report(Drawable):
    subject: str
    findings: list[Finding] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """What "No findings" does not cover, and why."""
    rows: int = 0
    """How many of the trainer's rows were looked at."""

    def raise_on_warning(self) -> None:
        """Raises `FindingsError` if there is a warning or an error."""
        serious = [finding for finding in self.findings if finding.severity != "info"]
        if serious:
            raise FindingsError(serious)

    def _closing_lines(self) -> list[str]:
        severities = [finding.severity for finding in self.findings]
        tally = ", ".join(counted(severities.count(name), name) for name in _COLOURS if name in severities)
        lines = [*(f"Not checked: {what}." for what in self.unchecked), f"{tally or 'No findings'} in {self.subject}."]
        return [visible(line) for line in lines]

    def __str__(self) -> str:
        return "\n".join([*map(str, self.findings), *self._closing_lines()])

    def _repr_html_(self) -> str:
        *notes, summary = map(escape, self._closing_lines())
        parts = [*map(finding_html, self.findings), *(f'<div style="opacity:.75">{note}</div>' for note in notes)]
        return FRAME.format("".join(parts) + f"<div><b>{summary}</b></div>")


def finding_html(finding: Finding) -> str:
    colour = _COLOURS[finding.severity]
    return (
        f'<div style="border-left:4px solid {colour};background:{colour}1f;padding:4px 10px;margin:0 0 6px">'
        f"<b>{finding.severity}</b> · {escape(finding.rule)} · {escape(visible(finding.place))}"
        f'<div style="white-space:pre-wrap">{escape(visible(finding.message))}</div></div>'
    )
