//! `gamesweep._native`: the solvers as Python objects. The mathematics is all in `gamesweep_shared`.

mod heap_game;
mod long_call;
mod quotient;
mod semigroup;
mod value;

use gamesweep_shared::cram::solver::{Position, Solver};
use gamesweep_shared::cram::{Play, Sum};
use gamesweep_shared::search::Monitor;
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::long_call::{LimitReached, bad_input, long_call};

/// The value of a position of Cram, such as "3x6", "..#|..." or "3x4+3x5".
///
/// It is the nimber, or in misère play the misère value. The player to move loses at 0.
#[pyfunction]
#[pyo3(signature = (position, *, misere = false))]
fn cram(python: Python, position: &str, misere: bool) -> PyResult<u32> {
    static SOLVERS: [Mutex<Option<Solver>>; 2] = [const { Mutex::new(None) }; 2];
    let play = if misere { Play::Misere } else { Play::Normal };
    let sum: Sum = position.parse().map_err(bad_input)?;
    let position = Position::of(sum.boards(), play).map_err(bad_input)?;
    long_call(python, &SOLVERS[usize::from(misere)], |kept, budget| {
        let solver = match kept {
            Some(solver) => solver,
            None => kept.insert(Solver::new(play, budget)?),
        };
        Ok(solver.value(&position, &mut Monitor::new(budget, None))?)
    })
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    let limit = module.py().get_type::<LimitReached>();
    limit.setattr("result", module.py().None())?;
    module.add("LimitReached", limit)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<heap_game::HeapGame>()?;
    module.add_class::<quotient::Quotient>()?;
    module.add_class::<quotient::Element>()?;
    module.add_class::<semigroup::Semigroup>()?;
    module.add_class::<value::Value>()?;
    module.add_function(wrap_pyfunction!(cram, module)?)?;
    module.add_function(wrap_pyfunction!(value::domineering, module)?)
}
