"""Calling the gamesweep program that comes with the package."""

import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import SupportsIndex

from ._native import Semigroup

BINARY = Path(__file__).parent / "bin" / "gamesweep"

BAD_INPUT = 2
LIMIT = 3
INTERRUPTED = 130
ERROR_PREFIX = "gamesweep: "


@dataclass
class Ending:
    code: int
    output: str
    message: str


def word(item: object) -> str:
    """A list, such as the generators of a semigroup, is one word with commas."""
    if isinstance(item, Iterable) and not isinstance(item, str):
        return ",".join(map(word, item))
    return word(item.generators) if isinstance(item, Semigroup) else str(item)


def items(arguments: Iterable[object]) -> list[str]:
    """A list of whole numbers is one position, and any other list holds several."""
    words = []
    for argument in arguments:
        if isinstance(argument, Iterable) and not isinstance(argument, str):
            parts = list(argument)
            is_position = all(isinstance(part, SupportsIndex) for part in parts)
            words += [word(parts)] if is_position else items(parts)
        else:
            words.append(word(argument))
    return words


def flags(options: Mapping[str, object]) -> list[str]:
    """`list_from=3` is --list-from 3, `from_` is --from, and `misere=True` is --misere."""
    words = []
    for name, value in options.items():
        flag = "--" + name.strip("_").replace("_", "-")
        if value is True:
            words.append(flag)
        elif name == "table" and isinstance(value, Iterable) and not isinstance(value, str):
            words += [f"{flag}={table}" for table in value]
        elif value is not None and value is not False:
            words.append(f"{flag}={word(value)}")
    return words


def call(words: Iterable[str], *, quiet: bool = False) -> Ending:
    """Runs the program to its end, and passes on its progress. It raises, except at a limit."""
    errors: list[str] = []
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as output,
        subprocess.Popen(
            [str(BINARY), *words],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process,
    ):
        try:
            for line in process.stderr or ():
                # What follows the first complaint belongs to it.
                if errors or line.startswith((ERROR_PREFIX, "error: ")):
                    errors.append(line)
                is_progress = line.startswith("[")
                if not quiet and (is_progress or not errors):
                    print(line, end="", file=sys.stderr, flush=True)
            code = process.wait()
        except BaseException:
            process.send_signal(signal.SIGINT)
            process.wait()
            raise
        output.seek(0)
        complaints = (line.removeprefix(ERROR_PREFIX) for line in errors if line[0] != "[")
        ending = Ending(code, output.read(), "".join(complaints).strip())
    if code == BAD_INPUT:
        raise ValueError(ending.message)
    if code == INTERRUPTED:
        raise KeyboardInterrupt
    if code not in (0, LIMIT):
        raise RuntimeError(ending.message or f"gamesweep ended with the code {code}")
    if code == 0 and errors and not quiet:
        print(ending.message, file=sys.stderr)
    return ending
