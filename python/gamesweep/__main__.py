"""The `gamesweep` command."""

import os
import sys

from ._command import BINARY


def main() -> None:
    """Becomes the real program, which is what workers and `launch ssh` then start and copy."""
    os.execv(BINARY, ["gamesweep", *sys.argv[1:]])


if __name__ == "__main__":
    main()
