//! `Semigroup`.

use gamesweep_shared::search::with_helpers;
use gamesweep_shared::semigroup::{self, Invariant};
use gamesweep_shared::sylver::joint::{Root, Solver};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::heap_game::size;
use crate::long_call::{bad_input, long_call};

/// The numerical semigroup of all sums of some generators, given as a list or as text.
///
/// `n in s` says whether n is a member.
#[pyclass(frozen, eq, hash, module = "gamesweep")]
#[derive(PartialEq, Hash)]
pub struct Semigroup(semigroup::Semigroup);

fn numbers(list: &Bound<PyAny>) -> PyResult<Vec<u64>> {
    list.try_iter()?.map(|number| size(&number?)).collect()
}

#[pymethods]
impl Semigroup {
    #[new]
    fn new(python: Python, generators: &Bound<PyAny>) -> PyResult<Self> {
        // By way of text, so that a refusal has the command's words.
        let text = match generators.cast::<PyString>() {
            Ok(text) => text.to_cow()?.into_owned(),
            Err(_) => Vec::from_iter(numbers(generators)?.iter().map(u64::to_string)).join(","),
        };
        python.detach(|| text.parse()).map(Self).map_err(bad_input)
    }

    /// The semigroup that lacks exactly these numbers.
    #[staticmethod]
    fn from_gaps(gaps: &Bound<PyAny>) -> PyResult<Self> {
        semigroup::Semigroup::from_gaps(&numbers(gaps)?).map(Self).map_err(bad_input)
    }

    /// The minimal generators, in increasing order.
    #[getter]
    fn generators(&self) -> Vec<u64> {
        self.0.minimal_generators().into()
    }

    /// The number of gaps.
    #[getter]
    fn genus(&self) -> u64 {
        self.0.genus()
    }

    /// The largest gap, and -1 if there is none.
    #[getter]
    fn frobenius(&self) -> i64 {
        self.0.frobenius().map_or(-1, |gap| gap as i64)
    }

    /// The Frobenius number plus 1.
    #[getter]
    fn conductor(&self) -> i64 {
        self.frobenius() + 1
    }

    /// The least positive member.
    #[getter]
    fn multiplicity(&self) -> u64 {
        self.0.multiplicity()
    }

    /// The number of minimal generators.
    #[getter]
    fn embedding_dimension(&self) -> usize {
        self.0.minimal_generators().len()
    }

    /// The number of pseudo-Frobenius numbers.
    #[getter(r#type)]
    fn kind(&self) -> i128 {
        self.0.invariant(Invariant::Type)
    }

    /// The conductor divided by the multiplicity, rounded up.
    #[getter]
    fn depth(&self) -> i128 {
        self.0.invariant(Invariant::Depth)
    }

    /// The Wilf number, which Wilf's conjecture says is never negative.
    #[getter]
    fn wilf(&self) -> i128 {
        self.0.invariant(Invariant::Wilf)
    }

    /// The Eliahou number.
    #[getter]
    fn eliahou(&self) -> i128 {
        self.0.invariant(Invariant::Eliahou)
    }

    /// The least member in each residue class modulo the multiplicity.
    fn apery_set(&self) -> Vec<u64> {
        self.0.apery_set().into()
    }

    /// The gaps x for which x + s is a member for every positive member s.
    fn pseudo_frobenius(&self) -> Vec<i64> {
        self.0.pseudo_frobenius()
    }

    /// The winning moves in Sylver Coinage, in increasing order. With `first`, only the least.
    ///
    /// It searches on all cores, and all semigroups share one table.
    #[pyo3(signature = (*, first = false))]
    fn winning_moves(&self, python: Python, first: bool) -> PyResult<Vec<u32>> {
        static SOLVER: Mutex<Option<Solver>> = Mutex::new(None);
        let root = Root::new(&self.0)
            .map_err(|cause| bad_input(format!("cannot solve {}: {cause}", self.0)))?;
        let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        long_call(python, &SOLVER, |kept, budget| {
            let solver = match kept {
                Some(solver) => solver,
                None => kept.insert(Solver::new(budget)?),
            };
            Ok(with_helpers(threads, budget, |monitor| solver.winners(&root, first, monitor))?)
        })
    }

    fn __contains__(&self, number: &Bound<PyAny>) -> PyResult<bool> {
        let number = number.py().import("operator")?.call_method1("index", (number,))?;
        // No gap passes 64 bits.
        number.extract().map_or_else(|_| number.gt(0), |number| Ok(self.0.contains(number)))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Semigroup({:?})", self.0.minimal_generators())
    }

    fn __getnewargs__(&self) -> (Vec<u64>,) {
        (self.generators(),)
    }
}
