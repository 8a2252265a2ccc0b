//! `Quotient` and its `Element`s.

use std::sync::Arc;

use gamesweep_shared::octal::quotient::{self, IDENTITY, Solution, Words};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};

use crate::heap_game::size;
use crate::long_call::bad_input;

/// A misère quotient. `q[n]` is the element of a heap of n, and a sum has the product of its heaps'.
///
/// `len(q)` is its order, and iterating gives its elements.
#[pyclass(frozen, module = "gamesweep")]
pub struct Quotient {
    game: String,
    heap: u64,
    solution: Arc<Solution>,
}

/// An element of a misère quotient. It prints as a word in the generators, such as ab2.
#[pyclass(frozen, module = "gamesweep")]
pub struct Element {
    solution: Arc<Solution>,
    number: quotient::Element,
}

impl Quotient {
    pub fn new(game: String, heap: u64, solution: Arc<Solution>) -> Self {
        Self { game, heap, solution }
    }

    fn element(&self, number: quotient::Element) -> Element {
        Element { solution: Arc::clone(&self.solution), number }
    }
}

#[pymethods]
impl Quotient {
    /// The element of the position with no heaps.
    #[getter]
    fn identity(&self) -> Element {
        self.element(IDENTITY)
    }

    /// Whether the positions that have this element are P-positions.
    fn is_p(&self, element: &Element) -> PyResult<bool> {
        Ok(self.solution.monoid.is_p[usize::from(element.number_in(&self.solution)?)])
    }

    fn __getitem__(&self, heap: &Bound<PyAny>) -> PyResult<Element> {
        let (heap, last) = (size(heap)?, self.heap);
        let number = self.solution.value(heap).filter(|_| heap <= last);
        let past =
            || PyIndexError::new_err(format!("this quotient ends at heap {last}, before {heap}"));
        number.map(|number| self.element(number)).ok_or_else(past)
    }

    fn __len__(&self) -> usize {
        self.solution.monoid.order()
    }

    fn __iter__<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let elements = (0..self.__len__()).map(|number| self.element(number as quotient::Element));
        PyList::new(python, elements)?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!(
            "<misère quotient of {} at heap {}, of order {}>",
            self.game,
            self.heap,
            self.__len__()
        )
    }
}

impl Element {
    fn words(&self) -> Words<'_> {
        Words::new(&self.solution.monoid).expect("the search numbers the elements by words")
    }

    fn number_in(&self, solution: &Arc<Solution>) -> PyResult<quotient::Element> {
        let is_same =
            Arc::ptr_eq(&self.solution, solution) || self.solution.monoid == solution.monoid;
        is_same
            .then_some(self.number)
            .ok_or_else(|| bad_input("the element is of another quotient"))
    }

    fn with(&self, number: quotient::Element) -> Self {
        Self { solution: Arc::clone(&self.solution), number }
    }
}

#[pymethods]
impl Element {
    fn __mul__(&self, other: &Self) -> PyResult<Self> {
        Ok(self.with(self.words().times(self.number, other.number_in(&self.solution)?)))
    }

    fn __pow__(&self, exponent: &Bound<PyAny>, _modulus: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let (words, exponent) = (self.words(), size(exponent)?);
        let step = |power, bit: u32| {
            let square = words.times(power, power);
            if exponent >> bit & 1 == 1 { words.times(square, self.number) } else { square }
        };
        Ok(self.with((0..u64::BITS).rev().fold(IDENTITY, step)))
    }

    fn __eq__(&self, other: &Self) -> bool {
        other.number_in(&self.solution).is_ok_and(|number| number == self.number)
    }

    fn __hash__(&self) -> u64 {
        self.number.into()
    }

    fn __repr__(&self) -> String {
        self.words().name(self.number)
    }
}
