//! Games that are given by a list of each heap's options.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::heaps::Heaps;

const LAST_HEAP: u64 = 1_000_000;
const MAX_PARTS: usize = 100;
/// The text of a table is sent in one message. This is some 400,000 options.
const MAX_TEXT: usize = 3 << 20;

/// Why a table makes no game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error("the table has no heap")]
    Empty,
    #[error("a heap must be from 1 to {LAST_HEAP}, not {0}")]
    NoSuchHeap(u64),
    #[error("the option {option} has a heap that is not smaller than {heap}, the heap moved in")]
    NotSmaller { heap: u64, option: Heaps },
    #[error("an option may have {MAX_PARTS} heaps, not {0}")]
    TooManyParts(usize),
    #[error("the table passes the limit of 3 MiB, or about 400,000 options, at heap {0}")]
    TooLong(u64),
}

/// The options of the heaps up to the last that is named. A heap that is not named has no move.
///
/// It is displayed as `rules(1:0;2:0,1;3:1,2,1+1)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Table {
    options: BTreeMap<u64, BTreeSet<Heaps>>,
    last: u64,
    text_length: usize,
}

impl Table {
    /// Names a heap, and perhaps gives it an option.
    pub fn add(&mut self, heap: u64, option: Option<Heaps>) -> Result<(), TableError> {
        if !(1..=LAST_HEAP).contains(&heap) {
            return Err(TableError::NoSuchHeap(heap));
        }
        self.last = self.last.max(heap);
        let Some(option) = option else { return Ok(()) };
        if option.sizes().last().is_some_and(|&part| part >= heap) {
            return Err(TableError::NotSmaller { heap, option });
        }
        if option.sizes().len() > MAX_PARTS {
            return Err(TableError::TooManyParts(option.sizes().len()));
        }
        let (options, length) = (self.options.entry(heap).or_default(), option.to_string().len());
        let label = if options.is_empty() { heap.to_string().len() + 1 } else { 0 };
        if options.insert(option) {
            self.text_length += label + length + 1;
        }
        if self.text_length > MAX_TEXT { Err(TableError::TooLong(heap)) } else { Ok(()) }
    }

    pub(super) fn last(&self) -> u64 {
        self.last
    }

    pub(crate) fn options(&self, heap: u64) -> impl Iterator<Item = &[u64]> {
        self.options.get(&heap).into_iter().flatten().map(Heaps::sizes)
    }

    /// Each with its heap.
    pub(super) fn all_options(&self) -> impl Iterator<Item = (u64, &[u64])> {
        self.options.keys().flat_map(|&heap| self.options(heap).map(move |option| (heap, option)))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |(heap, options): (&u64, &BTreeSet<Heaps>)| {
            format!("{heap}:{}", Vec::from_iter(options.iter().map(Heaps::to_string)).join(","))
        };
        let end = (!self.options.contains_key(&self.last)).then(|| format!("{}:", self.last));
        write!(
            formatter,
            "rules({})",
            Vec::from_iter(self.options.iter().map(row).chain(end)).join(";")
        )
    }
}
