//! The size of a closure, and its limits.

use crate::octal::Error;
use crate::octal::rules::{Heap, MAX_HEAP, multisets};

const MAX_HEAPS: u64 = 32;
/// The most positions of a + b heaps: their outcomes fill 1 GiB.
const MAX_SUMS: u64 = 1 << 33;
/// The most positions times tests at one heap.
const MAX_OUTCOMES: u64 = 1 << 42;

/// The bounds of a closure, which are within the limits.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub heap: Heap,
    pub positions: usize,
    pub tests: usize,
}

impl Bounds {
    pub fn new(heap: u64, positions: u64, tests: u64) -> Result<Self, Error> {
        let refuse = |cause: String| Err(Error::Refused(cause));
        if !(1..=MAX_HEAP.into()).contains(&heap) {
            return refuse(format!("the last heap must be from 1 to {MAX_HEAP}, not {heap}"));
        }
        if positions == 0 || positions.saturating_add(tests) > MAX_HEAPS {
            return refuse(format!(
                "the closure ({positions}, {tests}) is out of range: positions need at least 1 \
                 heap, and positions and tests may have {MAX_HEAPS} together"
            ));
        }
        let bounds =
            Self { heap: heap as Heap, positions: positions as usize, tests: tests as usize };
        if !bounds.fits() {
            let last = (1..bounds.heap).rfind(|&heap| bounds.at(heap).fits()).unwrap_or(1);
            return refuse(format!(
                "the closure ({positions}, {tests}) at heap {heap} is too large: the limits are \
                 2^33 positions of {} heaps and 2^42 outcomes in all rows. It fits up to heap \
                 {last}; fewer heaps in positions or tests go further",
                bounds.heaps()
            ));
        }
        Ok(bounds)
    }

    fn fits(self) -> bool {
        multisets::count(self.heaps(), self.heap) <= MAX_SUMS
            && self.position_count().saturating_mul(self.test_count()) <= MAX_OUTCOMES
    }

    /// The same closure at a smaller heap.
    pub fn at(self, heap: Heap) -> Self {
        Self { heap, ..self }
    }

    /// The most heaps in a position and a test together.
    pub fn heaps(self) -> usize {
        self.positions + self.tests
    }

    pub fn position_count(self) -> u64 {
        multisets::count(self.positions, self.heap)
    }

    pub fn test_count(self) -> u64 {
        multisets::count(self.tests, self.heap)
    }
}
