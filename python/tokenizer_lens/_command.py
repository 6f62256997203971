"""The tokenizer-lens command, which this package holds with a Node of its own."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any, NoReturn

_HERE = Path(__file__).parent / "_program"
_COMMAND = [str(_HERE / ("node.exe" if sys.platform == "win32" else "node")), str(_HERE / "dist" / "cli.js")]
_WITH_A_RESULT = (0, 1)


class CommandError(RuntimeError):
    """The command refused its input or failed, so there is no result."""


def main() -> NoReturn:
    command = [*_COMMAND, *sys.argv[1:]]
    if sys.platform != "win32":
        os.execv(command[0], command)
    # Windows has no exec. Ctrl-C reaches the command too, and its status is the one to give.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def run(*arguments: str, cwd: Path | None = None) -> dict[str, Any]:
    """The command's JSON output."""
    command = [*_COMMAND, *arguments, "--format", "json"]
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    if done.returncode not in _WITH_A_RESULT or not done.stdout:
        raise CommandError(done.stderr.strip() or f"tokenizer-lens ended with status {done.returncode}.")
    result: dict[str, Any] = json.loads(done.stdout)
    return result
