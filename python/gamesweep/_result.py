"""The tables of a sweep."""

import base64
import html
import json
import os
import tempfile
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._command import call

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

ROWS_IN_A_NOTEBOOK = 60


def typed(cell: object, holds: str) -> object:
    """JSON has text for long whole numbers, fractions and lists."""
    if not isinstance(cell, str):
        return cell
    if holds in ("count", "integer"):
        return int(cell)
    if holds == "fraction":
        return Fraction(cell)
    if holds == "list":
        items = cell.split()
        return [int(item) for item in items] if all(map(str.isdecimal, items)) else items
    return cell


class Result:
    """The tables of a sweep, with what a paper needs to cite them."""

    tables: dict[str, list[Row]]
    """By name. A row is a dict of int, float, bool, str, Fraction, list or None."""
    columns: dict[str, list[str]]
    """The names of each table's columns, in order."""
    finished: bool
    """Whether the tables are whole."""
    digest: str
    """The same for any run that gives the same tables."""
    checked: float
    """The share of the computing time that was spent on results which were computed twice."""
    command: str
    """The command that gives these tables again."""
    sweep: str
    """The sweep's id."""
    version: str
    """The version of gamesweep that read the tables."""
    contributors: list[Row]
    """The workers that computed and checked them."""

    def __init__(self, text: str, source: Sequence[str]) -> None:
        """`text` is what `--format json` prints, and `source` the flags that reach the sweep."""
        fields = json.loads(text)
        self._source = list(source)
        self.columns = {name: list(types) for name, types in fields["columns"].items()}
        self.tables = {
            name: [{it: typed(row[it], types[it]) for it in row} for row in fields["tables"][name]]
            for name, types in fields["columns"].items()
        }
        for name in "finished digest checked command sweep version contributors".split():
            setattr(self, name, fields[name])

    def _name(self, table: str | None) -> str:
        if table is not None and table not in self.tables:
            names = ", ".join(self.tables)
            raise ValueError(f"there is no table {table!r}; try one of: {names}")
        return table or next(iter(self.tables))

    def to_pandas(self, table: str | None = None) -> "pandas.DataFrame":
        """A table, or the first, as a DataFrame. Whole numbers stay exact beside unknown ones."""
        import pandas

        name, columns = self._name(table), {}
        for column in self.columns[name]:
            cells = [row[column] for row in self.tables[name]]
            known = [cell for cell in cells if cell is not None]
            kind = None
            if known and all(type(cell) is int for cell in known):
                fits = all(abs(cell) < 2**63 for cell in known)
                kind = "object" if not fits else "Int64" if None in cells else "int64"
            columns[column] = pandas.Series(cells, dtype=kind)
        return pandas.DataFrame(columns)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draws the sweep into a file whose name ends in .svg, .pdf or .png."""
        call(["results", self.sweep, *self._source, f"--plot={path}", "--format=csv"], quiet=True)

    def latex(self, table: str | None = None, columns: Sequence[str] = ()) -> str:
        """A table, or the first, as LaTeX that needs the packages booktabs and longtable."""
        name = self._name(table)
        chosen = [f"--table={name}", f"--columns={','.join(columns or self.columns[name])}"]
        words = ["results", self.sweep, *self._source, *chosen, "--format=latex"]
        return call(words, quiet=True).output

    def __repr__(self) -> str:
        tables = ", ".join(f"{name} ({len(rows)} rows)" for name, rows in self.tables.items())
        return f"<{'' if self.finished else 'unfinished '}result of {self.command}: {tables}>"

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Sequence[object]) -> str:
            texts = ("" if cell is None else html.escape(str(cell)) for cell in cells)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        name = self._name(None)
        rows = self.tables[name]
        lines = [line("td", list(row.values())) for row in rows[:ROWS_IN_A_NOTEBOOK]]
        if len(rows) > ROWS_IN_A_NOTEBOOK:
            lines.append(line("td", [f"... {len(rows)} rows"]))
        table = f"<table>{line('th', self.columns[name])}{''.join(lines)}</table>"
        return f"<p>{html.escape(repr(self))}</p>{table}{self._image()}"

    def _image(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "plot.svg")
            try:
                self.plot(path)
            except (ValueError, RuntimeError) as error:
                return f"<p>There is no plot: {html.escape(str(error))}</p>"
            data = base64.b64encode(path.read_bytes()).decode()
        return f'<img alt="The plot of the sweep" src="data:image/svg+xml;base64,{data}">'
