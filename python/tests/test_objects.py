"""Games, values and semigroups."""

import os
import pickle
import random
import signal
import threading
from collections.abc import Callable, Iterator
from fractions import Fraction

import pytest

import gamesweep
from gamesweep import HeapGame, LimitReached, Semigroup, Value


def test_dawsons_chess() -> None:
    dawson = HeapGame("dawson")
    assert (dawson.grundy(68), dawson.genus(9)) == (8, "3^1431")
    assert dawson.outcome([3, 3], misere=True) == dawson.outcome("2*3", misere=True) == "P"
    moves = dawson.winning_moves([3, 5, 13], misere=True)
    assert moves
    for heap, left in moves:
        after = [*({3, 5, 13} - {heap}), *left]
        assert dawson.outcome(after, misere=True) == "P"


def test_a_quotient_multiplies_as_sums_add() -> None:
    dawson = HeapGame("dawson")
    q = dawson.quotient(32)
    assert len(q) == len(set(q)) == 638
    assert q[3] * q[5] == q[5] * q[3] and q[29] ** 0 == q.identity
    assert q.is_p(q[24] * q[29] ** 3) == (dawson.outcome("24+3*29", misere=True) == "P")
    with pytest.raises(IndexError):
        q[33]
    with pytest.raises(ValueError, match="another quotient"):
        q[3] * dawson.quotient(9)[3]
    with pytest.raises(LimitReached, match="only to heap 32"):
        dawson.quotient(33)


def test_answers_do_not_depend_on_what_was_asked_before() -> None:
    dawson, draw = HeapGame("dawson"), random.Random(1)
    positions = [draw.choices(range(40), k=draw.randint(0, 4)) for _ in range(60)]
    outcomes = [dawson.outcome(position, misere=True) for position in positions]
    fresh = HeapGame("dawson", effort=1)
    assert [fresh.outcome(it, misere=True) for it in positions[::-1]] == outcomes[::-1]
    assert set(outcomes) == {"P", "N"}


def test_a_game_from_its_options_is_that_of_its_code() -> None:
    def kayles(heap: int) -> Iterator[list[int]]:
        for total in range(max(heap - 2, 0), heap):
            yield from ([part, total - part] for part in range(total + 1))

    mine, known = HeapGame.from_options(kayles, up_to=30), HeapGame("kayles")
    assert [mine.grundy(heap) for heap in range(31)] == [known.grundy(heap) for heap in range(31)]
    assert len(pickle.loads(pickle.dumps(mine)).quotient(30)) == len(known.quotient(30))
    assert gamesweep.run("nim-values", mine, to=30).tables["summary"][0]["largest"] == 8
    with pytest.raises(ValueError, match="ends at heap 30"):
        mine.grundy(31)


def test_values() -> None:
    g, star = Value("{3|{2|1}}"), Value("*")
    assert (g.temperature, g.mean, g.reduced) == (Fraction(3, 4), Fraction(9, 4), g)
    assert g - g == 0 and 1 + g > g and g <= 4.0 and -g < 0
    assert not (star <= 0 or star >= 0 or star == 0) and star != "*"
    assert {g, Value(str(g)), pickle.loads(pickle.dumps(g))} == {g}
    assert {Value("{0|1}"), Fraction(1, 2)} == {Fraction(1, 2)}
    assert (g.left_options, Value("^").atomic_weight, g.atomic_weight) == ([3], 1, None)
    assert gamesweep.domineering("3x4") == Fraction(-3, 2)
    assert (gamesweep.cram("3x6"), gamesweep.cram("5x5", misere=True)) == (4, 2)


def test_semigroups() -> None:
    s = Semigroup([6, 9, 20])
    assert (s.frobenius, s.genus, s.type, s.pseudo_frobenius()) == (43, 22, 1, [43])
    assert 44 in s and 43 not in s and -6 not in s and 10**30 in s
    assert {s, Semigroup("<20, 9, 6, 12>"), pickle.loads(pickle.dumps(s))} == {s}
    assert Semigroup([7, 9]).winning_moves() == [19, 24]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: HeapGame("chess"), "chess"),
        (lambda: HeapGame("dawson").outcome([3, -1]), "-1 is not a whole number"),
        (lambda: HeapGame("dawson").grundy(2.5), "2.5 is not a whole number"),
        (lambda: HeapGame.from_options(lambda heap: [heap], 5), "not smaller"),
        (lambda: HeapGame("dawson").grundy({3: 2}), "not a list of sizes"),
        (lambda: Value("{1|"), "For example"),
        (lambda: Value(Fraction(1, 3)), "1/3"),
        (lambda: Semigroup([4, 6]), "gcd of the generators is 2"),
        (lambda: gamesweep.cram("3y4"), "3y4"),
    ],
)
def test_bad_input_has_the_commands_message(call: Callable[[], object], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(
    ("endless", "quick", "answer"),
    [
        (lambda: gamesweep.domineering("7x8"), lambda: gamesweep.domineering("3x4"), -1.5),
        (lambda: gamesweep.cram("7x9"), lambda: gamesweep.cram("3x6"), 4),
        (Semigroup([31, 37]).winning_moves, Semigroup([5, 7]).winning_moves, [8]),
    ],
)
def test_a_long_call_leaves_the_gil_and_stops_on_ctrl_c(
    endless: Callable[[], object], quick: Callable[[], object], answer: object
) -> None:
    # The timer is a Python thread, so it runs only if the call has left the GIL.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    assert quick() == answer


def test_every_public_name_has_a_docstring() -> None:
    things = [getattr(gamesweep, name) for name in gamesweep.__all__ if name[0] != "_"]
    classes = [it for it in things if isinstance(it, type) and it is not LimitReached]
    members = [getattr(it, name) for it in classes for name in vars(it) if name[0] != "_"]
    assert [it for it in things + members if not it.__doc__] == []
