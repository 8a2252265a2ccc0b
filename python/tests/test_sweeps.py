"""Sweeps, the command, and the examples in the manual."""

import doctest
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import nbclient
import nbformat
import pytest

import gamesweep

COMMAND = Path(sys.executable).with_name("gamesweep")
DOCS = Path(__file__).parents[2] / "docs"


def test_the_command_and_the_module_give_one_staircase() -> None:
    words = "run staircase dawson --to 40 --format json --store other".split()
    printed = json.loads(subprocess.check_output([COMMAND, *words]))
    result = gamesweep.run("staircase", "dawson", to=40)
    assert result.finished and result.digest == printed["digest"]
    assert result.tables["steps"][-1]["misere_classes"] == 1074
    assert result.to_pandas("steps")["misere_classes"].max() == 1074
    assert "<td>1074</td>" in result._repr_html_() and "<img" in result._repr_html_()
    assert "\\toprule" in result.latex(columns=["heap", "genus"])


def test_cells_have_their_types() -> None:
    hottest = gamesweep.run("domineering", "2x3", table="hottest").tables["hottest"]
    assert hottest[0]["temperature"] == Fraction(5, 4)
    positions = gamesweep.run("sylver-positions", [[7, 9], gamesweep.Semigroup([2, 3])])
    assert [row["winning_moves"] for row in positions.tables["positions"]] == [[19, 24], []]
    summary = gamesweep.run("nim-values", "kayles", "0.6", to=200).to_pandas()
    assert summary["period"].dtype == "Int64" and summary["period"].isna().tolist() == [False, True]


def test_bad_input_and_limits_are_raised() -> None:
    with pytest.raises(ValueError, match="the limit is 100"):
        gamesweep.run("semigroups", genus=101)
    with pytest.raises(ValueError, match="--genius"):
        gamesweep.run("semigroups", genius=5)
    with pytest.raises(gamesweep.LimitReached, match="--memory") as limit:
        gamesweep.run("staircase", "dawson", to=80, memory="3M")
    result = limit.value.result
    assert result and not result.finished and result.tables["steps"]


def test_ctrl_c_stops_a_sweep_and_frees_its_store() -> None:
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        gamesweep.run("semigroups", genus=90)
    assert gamesweep.run("semigroups", genus=3).tables["counts"][3] == {"genus": 3, "count": 4}


@pytest.fixture
def coordinator() -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen([COMMAND, "serve"]) as serving:
        deadline = time.monotonic() + 60
        while not Path("gamesweep-store/worker.json").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        with subprocess.Popen([COMMAND, "work", "--access=gamesweep-store/worker.json"]) as working:
            yield serving
            working.terminate()
        serving.terminate()


def test_a_lab(coordinator: subprocess.Popen[bytes]) -> None:
    # This is the file that local workers start, and that `launch ssh` copies.
    assert Path(f"/proc/{coordinator.pid}/exe").resolve().parts[-2:] == ("bin", "gamesweep")
    lab = gamesweep.connect("gamesweep-store/access.json")
    endless = lab.submit("semigroups", genus=90, label="ninety")
    assert lab.submit("semigroups", genus=20).wait().tables["counts"][20]["count"] == 37396
    lab.sweep("ninety").cancel()
    assert endless.status()["state"] == "cancelled"
    with pytest.raises(RuntimeError, match="cancelled"):
        endless.wait()


def test_the_page_on_python_shows_what_happens() -> None:
    text = (DOCS / "python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert failed == 0 and tried > 10


def test_the_notebook_runs() -> None:
    notebook = nbformat.read(DOCS / "dawson.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=600).execute()
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
