import signal
from pathlib import Path

import pytest

# A shell starts its background jobs with Ctrl-C ignored, and some tests end only by it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
