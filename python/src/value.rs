//! `Value`, and the values of Domineering.

use std::cmp::Ordering;

use gamesweep_shared::grid::Sum;
use gamesweep_shared::partizan::domineering::Solver;
use gamesweep_shared::partizan::{self, Dyadic, Notation, Side, Values};
use parking_lot::Mutex;
use pyo3::basic::CompareOp;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyString};

use crate::long_call::{Failure, bad_input, long_call};

/// The value of a partizan game, from text such as "{3|{2|1}}", "^*" or "-1/2", or from a number.
///
/// Values are added, negated and compared as games are, so neither of two need be at most the other.
/// `str()` gives text that reads back.
#[pyclass(frozen, module = "gamesweep")]
pub struct Value(partizan::Value);

/// All values live in one store, so equal ones have the same id.
fn with_solver<T: Send>(
    python: Python,
    work: impl FnOnce(&mut Solver) -> Result<T, Failure> + Send,
) -> PyResult<T> {
    static SOLVER: Mutex<Option<Solver>> = Mutex::new(None);
    long_call(python, &SOLVER, |kept, budget| {
        let solver = match kept {
            Some(solver) => solver,
            None => kept.insert(Solver::new(budget)?),
        };
        solver.values().report_to(budget);
        work(solver)
    })
}

fn with_values<T: Send>(
    python: Python,
    work: impl FnOnce(&mut Values) -> Result<T, partizan::Error> + Send,
) -> PyResult<T> {
    with_solver(python, |solver| Ok(work(solver.values())?))
}

fn fraction(python: Python, number: Dyadic) -> PyResult<Py<PyAny>> {
    let parts = (number.numerator(), number.denominator());
    Ok(python.import("fractions")?.call_method1("Fraction", parts)?.unbind())
}

fn is_number(object: &Bound<PyAny>) -> PyResult<bool> {
    Ok(object.is_instance_of::<PyFloat>() || object.hasattr("denominator")?)
}

/// A value, or a rational number of Python's, numpy's or Sage's. Anything else is left to the other operand.
struct Operand(partizan::Value);

impl FromPyObject<'_, '_> for Operand {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        match object.cast::<Value>() {
            Ok(value) => Ok(Self(value.get().0)),
            Err(_) if is_number(&object)? => Ok(Self(Value::new(&object)?.0)),
            Err(_) => Err(PyTypeError::new_err("a Value or a rational number is needed")),
        }
    }
}

#[pymethods]
impl Value {
    #[new]
    fn new(value: &Bound<PyAny>) -> PyResult<Self> {
        if let Ok(value) = value.cast::<Self>() {
            return Ok(Self(value.get().0));
        }
        if !value.is_instance_of::<PyString>() && !is_number(value)? {
            return Err(bad_input(format!("{value:?} is neither text nor a rational number")));
        }
        let text = match value.cast::<PyFloat>() {
            Ok(float) => {
                let (numerator, denominator): (Bound<PyAny>, Bound<PyAny>) =
                    float.call_method0("as_integer_ratio")?.extract()?;
                format!("{numerator}/{denominator}")
            }
            Err(_) => value.str()?.to_cow()?.into_owned(),
        };
        with_solver(value.py(), |solver| Ok(Self(solver.values().parse(&text)?)))
    }

    /// Who wins: "L" or "R" whoever starts, "N" for the first player, or "P" for the second.
    #[getter]
    fn outcome(&self, python: Python) -> PyResult<String> {
        with_values(python, |values| Ok(values.outcome(self.0)?.to_string()))
    }

    /// The length of the longest play in its canonical form.
    #[getter]
    fn birthday(&self, python: Python) -> PyResult<u64> {
        with_values(python, |values| values.birthday(self.0))
    }

    /// How urgent it is to move.
    #[getter]
    fn temperature(&self, python: Python) -> PyResult<Py<PyAny>> {
        fraction(python, with_values(python, |values| values.thermograph(self.0))?.temperature())
    }

    /// What it is worth to Left on average, in a sum of many copies.
    #[getter]
    fn mean(&self, python: Python) -> PyResult<Py<PyAny>> {
        fraction(python, with_values(python, |values| values.thermograph(self.0))?.mean())
    }

    /// The number that is reached when Left starts.
    #[getter]
    fn left_stop(&self, python: Python) -> PyResult<Py<PyAny>> {
        fraction(python, with_values(python, |values| Ok(values.stop(self.0, Side::Left)))?)
    }

    /// The number that is reached when Right starts.
    #[getter]
    fn right_stop(&self, python: Python) -> PyResult<Py<PyAny>> {
        fraction(python, with_values(python, |values| Ok(values.stop(self.0, Side::Right)))?)
    }

    /// The reduced canonical form: the simplest value that is infinitesimally close.
    #[getter]
    fn reduced(&self, python: Python) -> PyResult<Self> {
        with_values(python, |values| values.reduced(self.0)).map(Self)
    }

    /// About how many ups it is worth. None unless it is all small.
    #[getter]
    fn atomic_weight(&self, python: Python) -> PyResult<Option<Self>> {
        Ok(with_values(python, |values| values.atomic_weight(self.0))?.map(Self))
    }

    /// Left's options in the canonical form.
    #[getter]
    fn left_options(&self, python: Python) -> PyResult<Vec<Self>> {
        self.options(python, Side::Left)
    }

    /// Right's options in the canonical form.
    #[getter]
    fn right_options(&self, python: Python) -> PyResult<Vec<Self>> {
        self.options(python, Side::Right)
    }

    fn __add__(&self, python: Python, other: Operand) -> PyResult<Self> {
        with_values(python, |values| values.sum(self.0, other.0)).map(Self)
    }

    fn __radd__(&self, python: Python, other: Operand) -> PyResult<Self> {
        self.__add__(python, other)
    }

    fn __neg__(&self, python: Python) -> PyResult<Self> {
        with_values(python, |values| values.negative(self.0)).map(Self)
    }

    fn __sub__(&self, python: Python, other: Operand) -> PyResult<Self> {
        Self(other.0).__neg__(python)?.__add__(python, Operand(self.0))
    }

    fn __rsub__(&self, python: Python, other: Operand) -> PyResult<Self> {
        self.__neg__(python)?.__add__(python, other)
    }

    fn __richcmp__(&self, python: Python, other: Operand, operator: CompareOp) -> PyResult<bool> {
        if let CompareOp::Eq | CompareOp::Ne = operator {
            return Ok((self.0 == other.0) == matches!(operator, CompareOp::Eq));
        }
        let order: Option<Ordering> =
            with_values(python, |values| values.compare(self.0, other.0))?;
        Ok(order.is_some_and(|order| operator.matches(order)))
    }

    /// One that equals a number has that number's hash.
    fn __hash__(&self, python: Python) -> PyResult<isize> {
        let (stop, is_number) = with_solver(python, |solver| {
            let stop = solver.values().stop(self.0, Side::Left);
            Ok((stop, solver.values().parse(&stop.to_string())? == self.0))
        })?;
        let id = std::hash::BuildHasher::hash_one(
            &std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(),
            self.0,
        );
        if is_number { fraction(python, stop)?.bind(python).hash() } else { Ok(id as isize) }
    }

    fn __bool__(&self) -> bool {
        self.0 != partizan::Value::ZERO
    }

    fn __str__(&self, python: Python) -> PyResult<String> {
        with_values(python, |values| values.print(self.0, Notation::Short))
    }

    fn __repr__(&self, python: Python) -> PyResult<String> {
        Ok(format!("Value('{}')", self.__str__(python)?))
    }

    fn __getnewargs__(&self, python: Python) -> PyResult<(String,)> {
        Ok((self.__str__(python)?,))
    }
}

impl Value {
    fn options(&self, python: Python, side: Side) -> PyResult<Vec<Self>> {
        let form = with_values(python, |values| values.form(self.0))?;
        Ok(form.options(side).iter().copied().map(Self).collect())
    }
}

/// The value of a position of Domineering, such as "4x4", "..#|..." or "3x4+2x5".
///
/// Left places the vertical dominoes.
#[pyfunction]
pub fn domineering(python: Python, position: &str) -> PyResult<Value> {
    let sum: Sum = position.parse().map_err(bad_input)?;
    with_solver(python, |solver| Ok(Value(solver.value_of_sum(&sum)?)))
}
