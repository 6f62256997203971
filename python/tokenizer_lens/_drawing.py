"""What a report and a row have in common when they are shown."""

from __future__ import annotations

import re
import sys
from abc import ABC, abstractmethod
from typing import Any

_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

# A notebook's own text colour and a translucent ground suit light and dark alike. MathJax must leave "$" alone.
FRAME = '<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.5;text-align:left">{}</div>'


def visible(text: str) -> str:
    """Control characters are spelt out, so that a terminal does not obey them."""
    return _INVISIBLE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _notebook() -> Any:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


class Drawable(ABC):
    _drawn_in_cell: int | None = None

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def _repr_html_(self) -> str: ...

    def _speak(self) -> None:
        if _notebook():
            self._ipython_display_()
            self._drawn_in_cell = _notebook().execution_count
        else:
            encoding = sys.stdout.encoding or "utf-8"
            print(str(self).encode(encoding, "backslashreplace").decode(encoding), flush=True)

    def _ipython_display_(self) -> None:
        """As a cell's last value, it is not drawn a second time."""
        if not _notebook() or self._drawn_in_cell != _notebook().execution_count:
            sys.modules["IPython.display"].display({"text/plain": str(self), "text/html": self._repr_html_()}, raw=True)
