"""Sweeps, on this machine and on a lab."""

import json
import os
import sys
import time
from pathlib import Path

from ._command import LIMIT, call, flags, items
from ._native import LimitReached
from ._result import Result, Row

LONGEST_POLL_SECONDS = 2.0
SECONDS_BETWEEN_PROGRESS = 5.0


def limit_reached(message: str, result: Result) -> LimitReached:
    error = LimitReached(message)
    error.result = result
    return error


def run(
    census: str,
    *arguments: object,
    store: str | os.PathLike[str] = "gamesweep-store",
    **options: object,
) -> Result:
    """Sweeps on this machine, as `gamesweep run` does with the same arguments and flags.

        run("staircase", "dawson", to=40)
        run("sylver", genus=20, table=["genera", "p-positions"], list_from=18)

    It resumes or extends what the store holds, so an interrupted call loses nothing.
    """
    if "dry_run" in options or "format" in options:
        raise ValueError("dry_run and format are only for the command")
    source = [f"--store={Path(store).absolute()}"]
    ending = call(["run", census, *items(arguments), *flags(options), *source, "--format=json"])
    if ending.code == LIMIT:
        raise limit_reached(ending.message, Result(ending.output, source))
    return Result(ending.output, source)


class Sweep:
    """A sweep on a lab. It goes on there whether or not this process does."""

    id: str

    def __init__(self, source: list[str], id: str, choice: list[str]) -> None:
        self._source, self.id, self._choice = source, id, choice

    def _call(self, command: str, *words: str) -> str:
        return call([command, self.id, *self._source, *words], quiet=True).output

    def status(self) -> Row:
        """Its row of `gamesweep status`, with `state` and `progress`, and a list of `problems`."""
        tables = json.loads(self._call("status", "--format=json"))["tables"]
        return {**tables["sweeps"][0], "problems": [row["problem"] for row in tables["problems"]]}

    def result(self) -> Result:
        """Its tables, as far as they are finished."""
        return Result(self._call("results", *self._choice, "--format=json"), self._source)

    def wait(self) -> Result:
        """Shows its progress until it ends, and gives its tables. Ctrl-C stops only the waiting."""
        pause, shown = 0.05, time.monotonic()
        while (status := self.status())["state"] in ("running", "waiting", "paused"):
            if time.monotonic() > shown + SECONDS_BETWEEN_PROGRESS:
                shown = time.monotonic()
                print(f"{status['state']}: {status['progress']:4.0%}", end="\r", file=sys.stderr)
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_POLL_SECONDS)
        problems = "\n".join(status["problems"])
        if status["state"] == "limit":
            raise limit_reached(problems, self.result())
        if status["state"] != "finished":
            raise RuntimeError(f"sweep {self.id} is {status['state']}\n{problems}".strip())
        return self.result()

    def pause(self) -> None:
        """Suspends it, which frees its threads and keeps its work."""
        self._call("pause")

    def resume(self) -> None:
        """Goes on with it after a pause or a cancel."""
        self._call("resume")

    def cancel(self) -> None:
        """Stops it now. What it has stored is kept."""
        self._call("cancel")

    def __repr__(self) -> str:
        return f"<sweep {self.id}>"


class Lab:
    """A coordinator and its workers. `connect` gives one."""

    def __init__(self, access: str | os.PathLike[str]) -> None:
        self._source = [f"--access={Path(access).absolute()}"]

    def submit(self, census: str, *arguments: object, **options: object) -> Sweep:
        """Hands over a sweep, with the arguments and flags of `gamesweep submit`."""
        if options.keys() & {"wait", "format", "plot", "certificate"}:
            raise ValueError("submit does not wait: call wait() on the sweep that it gives")
        words = ["submit", census, *items(arguments), *flags(options), *self._source]
        choice = flags({name: options.get(name) for name in ("table", "columns")})
        return Sweep(self._source, call(words).output.strip(), choice)

    def sweep(self, name: str, table: str | list[str] | None = None) -> Sweep:
        """An earlier sweep, by its label or the start of its id."""
        known = Sweep(self._source, name, []).status()
        return Sweep(self._source, known["sweep"], flags({"table": table}))

    def status(self) -> dict[str, list[Row]]:
        """The tables of `gamesweep status`, such as `sweeps` and `workers`."""
        text = call(["status", *self._source, "--format=json"], quiet=True).output
        tables: dict[str, list[Row]] = json.loads(text)["tables"]
        return tables


def connect(access: str | os.PathLike[str]) -> Lab:
    """Reaches the coordinator that wrote this access file, such as gamesweep-store/access.json."""
    lab = Lab(access)
    lab.status()
    return lab
