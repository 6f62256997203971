from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import Literal

from ._drawing import FRAME, Drawable, counted, visible
from ._report import Finding, finding_html

Fate = Literal["trained", "masked", "padding", "cut"]

_STYLES: dict[Fate, str] = {
    "trained": "background:#2ea04340;border-bottom:2px solid #2ea043",
    "masked": "background:#8080801f",
    "padding": "background:#8080801f;opacity:.5",
    "cut": "text-decoration:line-through",
}


@dataclass(frozen=True)
class Token:
    id: int
    text: str
    fate: Fate


@dataclass
class Row(Drawable):
    number: int
    tokens: list[Token]
    stretches: list[tuple[str, Fate]]
    """The decoded text, cut wherever the fate changes."""
    findings: list[Finding]

    def _title(self) -> str:
        trained = sum(token.fate == "trained" for token in self.tokens)
        return f"Row {self.number}: {counted(len(self.tokens), 'token')}, {trained:,} of them trained."

    def __str__(self) -> str:
        lines = (f"{fate:>7} | {visible(line)}" for text, fate in self.stretches for line in text.splitlines(True))
        return "\n".join([*map(str, self.findings), self._title(), *lines])

    def _repr_html_(self) -> str:
        tokens = "".join(
            f'<span title="ID {token.id}, {token.fate}" style="white-space:pre;display:inline-block;margin:1px;'
            f'padding:0 2px;{_STYLES[token.fate]}">{escape(visible(token.text))}</span>'
            + "<br>"
            * token.text.endswith("\n")
            for token in self.tokens
        )
        heading = f"<div><b>{self._title()}</b> Those are underlined in green.</div>"
        findings = "".join(map(finding_html, self.findings))
        return FRAME.format(f'{findings}{heading}<div style="font-family:monospace">{tokens}</div>')
