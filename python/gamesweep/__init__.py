"""Censuses in combinatorial game theory.

`run` sweeps on this machine, and `connect` reaches a lab. `HeapGame`, `Value`, `Semigroup`, `cram`
and `domineering` answer questions about single positions, and keep what they work out.

Bad input raises `ValueError`, and running out of memory or effort raises `LimitReached`.
"""

from ._native import (
    Element,
    HeapGame,
    LimitReached,
    Quotient,
    Semigroup,
    Value,
    __version__,
    cram,
    domineering,
)
from ._result import Result
from ._sweeps import Lab, Sweep, connect, run

__all__ = [
    "Element",
    "HeapGame",
    "Lab",
    "LimitReached",
    "Quotient",
    "Result",
    "Semigroup",
    "Sweep",
    "Value",
    "__version__",
    "connect",
    "cram",
    "domineering",
    "run",
]
