//! `HeapGame`.

use gamesweep_shared::octal::quotient::{DEFAULT_EFFORT, MAX_EFFORT};
use gamesweep_shared::octal::rules::Table;
use gamesweep_shared::octal::{self, Game, Heaps, Outcome, Player};
use parking_lot::Mutex;
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMapping, PyString, PyTuple};

use crate::long_call::{Failure, bad_input, long_call};
use crate::quotient::Quotient;

/// A heap game, by a code such as "0.137", a name such as "dawson", or "subtract(1,3,4)".
///
/// It keeps what it has worked out, so ask one object about many positions. A position is a list of
/// sizes, one size, or text such as "24+3*29". `effort` bounds each search for a misère quotient,
/// in millions of steps.
#[pyclass(frozen, module = "gamesweep")]
pub struct HeapGame {
    game: Game,
    effort: u64,
    player: Mutex<Player>,
}

/// Python's, numpy's and Sage's integers all have `__index__`.
pub fn size(number: &Bound<PyAny>) -> PyResult<u64> {
    let refuse = |_| bad_input(format!("{number:?} is not a whole number from 0 to {}", u64::MAX));
    number.extract().map_err(refuse)
}

fn heaps(position: &Bound<PyAny>) -> PyResult<Heaps> {
    if let Ok(text) = position.cast::<PyString>() {
        return text.to_cow()?.parse().map_err(bad_input);
    }
    // Iterating would drop the counts of a Counter, and read text as its character codes.
    if position.cast::<PyMapping>().is_ok() || position.is_instance_of::<PyBytes>() {
        return Err(bad_input(format!("{position:?} is not a list of sizes, a size or a str")));
    }
    match position.try_iter() {
        Ok(sizes) => sizes.map(|it| size(&it?)).collect(),
        Err(_) => Ok(Heaps::from_iter([size(position)?])),
    }
}

impl HeapGame {
    fn of(game: Game, effort: u64) -> PyResult<Self> {
        if !(1..=MAX_EFFORT).contains(&effort) {
            return Err(bad_input(format!("the effort {effort} is not from 1 to {MAX_EFFORT}")));
        }
        Ok(Self { player: Mutex::new(Player::new(game.clone(), effort)), game, effort })
    }

    fn position(&self, position: &Bound<PyAny>) -> PyResult<Heaps> {
        let position = heaps(position)?;
        self.game.check_heap(position.sizes().last().copied().unwrap_or(0)).map_err(bad_input)?;
        Ok(position)
    }
}

#[pymethods]
impl HeapGame {
    #[new]
    #[pyo3(signature = (game, *, effort = DEFAULT_EFFORT))]
    fn new(game: &str, effort: u64) -> PyResult<Self> {
        Self::of(game.parse().map_err(bad_input)?, effort)
    }

    /// The game in which `options(n)` lists what a move may leave of a heap of n, for n up to `up_to`.
    ///
    /// Each option is a position of smaller heaps: 0 or [] for none, 4 for one, [1, 3] for two.
    #[staticmethod]
    #[pyo3(signature = (options, up_to, *, effort = DEFAULT_EFFORT))]
    fn from_options(options: &Bound<PyAny>, up_to: &Bound<PyAny>, effort: u64) -> PyResult<Self> {
        let (mut table, last) = (Table::default(), size(up_to)?);
        table.add(last, None).map_err(bad_input)?;
        for heap in 1..=last {
            for option in options.call1((heap,))?.try_iter()? {
                table.add(heap, Some(heaps(&option?)?)).map_err(bad_input)?;
            }
        }
        Self::of(table.try_into().map_err(bad_input)?, effort)
    }

    /// The Grundy value of a heap or a position, in normal play.
    fn grundy(&self, python: Python, position: &Bound<PyAny>) -> PyResult<u128> {
        let position = self.position(position)?;
        long_call(python, &self.player, |player, budget| Ok(player.value(&position, budget)?))
    }

    /// Conway's genus of a heap, such as "3^1431".
    fn genus(&self, python: Python, heap: &Bound<PyAny>) -> PyResult<String> {
        let heap = size(heap)?;
        self.game.check_heap(heap).map_err(bad_input)?;
        long_call(python, &self.player, |_, budget| {
            Ok(octal::genus(&self.game, heap, budget)?.to_string())
        })
    }

    /// "P" if the player to move loses, and "N" if that player wins.
    #[pyo3(signature = (position, *, misere = false))]
    fn outcome(&self, python: Python, position: &Bound<PyAny>, misere: bool) -> PyResult<String> {
        let position = self.position(position)?;
        let outcome = long_call(python, &self.player, |player, budget| match misere {
            true => Ok(player.misere_outcome(&position, budget)?),
            false => Ok(Outcome::p_if(player.value(&position, budget)? == 0)),
        })?;
        Ok(outcome.to_string())
    }

    /// Up to 100 of them, each as a heap and what is left of it: (13, (3, 7)).
    #[pyo3(signature = (position, *, misere = false))]
    fn winning_moves<'py>(
        &self,
        python: Python<'py>,
        position: &Bound<PyAny>,
        misere: bool,
    ) -> PyResult<Vec<(u64, Bound<'py, PyTuple>)>> {
        let position = self.position(position)?;
        let analysis = long_call(python, &self.player, |player, budget| match misere {
            true => Ok(player.misere(&position, budget)?),
            false => Ok(player.normal(&position, budget)?),
        })?;
        if analysis.more_moves {
            let category = python.get_type::<PyUserWarning>();
            PyErr::warn(python, &category, c"there may be more winning moves than are listed", 1)?;
        }
        let moves = analysis.winning_moves.iter();
        moves.map(|it| Ok((it.heap, PyTuple::new(python, it.leaves.sizes())?))).collect()
    }

    /// The misère quotient of the positions whose heaps are at most `heap`.
    fn quotient(&self, python: Python, heap: &Bound<PyAny>) -> PyResult<Quotient> {
        let heap = size(heap)?;
        self.game.check_heap(heap).map_err(bad_input)?;
        long_call(python, &self.player, |player, budget| {
            let solution = player.quotient(heap, budget)?;
            if solution.value(heap).is_none() {
                let (effort, game, last) = (self.effort, self.game.name(), solution.heap());
                return Err(Failure::Limit(format!(
                    "with an effort of {effort}, the misère quotient of {game} is found only to heap {last}"
                )));
            }
            Ok(Quotient::new(self.game.name(), heap, solution))
        })
    }

    fn __str__(&self) -> String {
        self.game.to_string()
    }

    fn __repr__(&self) -> String {
        format!("HeapGame('{}')", self.game.name())
    }

    fn __getnewargs_ex__(&self) -> ((String,), std::collections::BTreeMap<&str, u64>) {
        ((self.__str__(),), [("effort", self.effort)].into())
    }
}
