//! Heap games, and what the solvers may assume of each.

#![warn(missing_docs)]

use std::sync::Arc;

use super::code::{Code, Family, Parts};
use super::table::{Table, TableError};
use crate::octal::Error;

/// A game in which a move replaces one heap by some smaller ones.
///
/// | Spelling | A move |
/// |---|---|
/// | `0.137`, `0.3F`, `4.7` | Takes k counters and leaves n heaps, if bit n of digit k is set |
/// | `0.30[3]` | The same, where the digits in brackets repeat for ever |
/// | `subtract(1,3,4)` | Takes one of those numbers of counters |
/// | `grundy`, `4!.0` | Splits a heap into two unequal ones |
/// | `rules(1:0;2:0,1;3:1,2,1+1)` | Leaves one of the heap's listed options |
///
/// A code has at most 32 digits after the point, which may be written `.`, `·` or `,`. The names
/// `dawson`, `kayles`, `dawsons-kayles` and `nim` stand for codes. A game is displayed in the
/// shortest of its forms above.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game(pub(crate) Rules);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rules {
    Code(Code),
    Table(Arc<Tabled>),
}

/// A table, with what is too slow to work out at each use.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tabled {
    pub table: Table,
    name: String,
    most_parts: u64,
    weighing: Weighing,
}

/// How to weigh heaps so that no move adds weight, and no heap outweighs a larger one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Weighing {
    /// No move splits, so each heap weighs 1.
    Alike,
    /// A split pays for each heap that it adds with at least so many counters, which a heap weighs
    /// besides its own.
    Counters(u64),
    /// Some move adds counters, so a heap weighs what its heaviest option does.
    ByOptions,
}

/// A heavier heap would only make the solvers' tables by weight longer.
const MAX_EXTRA_WEIGHT: u64 = 64;
/// The most options that all the heaps of a misère problem may have. No octal game comes near it.
const MAX_OPTIONS: u64 = 1 << 24;

impl TryFrom<Table> for Game {
    type Error = TableError;

    fn try_from(table: Table) -> Result<Self, TableError> {
        if table.last() == 0 {
            return Err(TableError::Empty);
        }
        let splits = table.all_options().filter(|(_, option)| option.len() > 1);
        let price = |(heap, option): (u64, &[u64])| {
            Some(heap.checked_sub(option.iter().sum())? / (option.len() as u64 - 1))
        };
        let weighing = match splits.map(price).min() {
            None => Weighing::Alike,
            Some(Some(price)) => Weighing::Counters(price.min(MAX_EXTRA_WEIGHT)),
            Some(None) => Weighing::ByOptions,
        };
        let most_parts =
            table.all_options().map(|(_, option)| option.len() as u64).fold(1, u64::max);
        let name = format!("rules-{}", &blake3::hash(table.to_string().as_bytes()).to_hex()[..16]);
        Ok(Self(Rules::Table(Arc::new(Tabled { table, name, most_parts, weighing }))))
    }
}

impl Game {
    /// The game as it is displayed, or for a table `rules-` and 16 digits of its hash.
    pub fn name(&self) -> String {
        match &self.0 {
            Rules::Code(_) => self.to_string(),
            Rules::Table(tabled) => tabled.name.clone(),
        }
    }

    /// The last heap of a game that is given by a table. Larger ones are refused.
    pub fn last_heap(&self) -> Option<u64> {
        match &self.0 {
            Rules::Code(_) => None,
            Rules::Table(tabled) => Some(tabled.table.last()),
        }
    }

    /// Refuses a heap about which the rules say nothing.
    #[doc(hidden)]
    pub fn check_heap(&self, heap: u64) -> Result<(), Error> {
        match self.last_heap() {
            Some(last) if heap > last => Err(Error::Refused(format!(
                "the table of rules ends at heap {last}, and says nothing of heap {heap}"
            ))),
            _ => Ok(()),
        }
    }

    /// The last heap, up to `to`, whose options can be listed with those of all smaller heaps.
    pub(crate) fn listable(&self, to: u64) -> u64 {
        let mut options = 0;
        let fits = |&heap: &u64| {
            options += self.option_count(heap);
            options <= MAX_OPTIONS
        };
        (1..=to).take_while(fits).count() as u64
    }

    /// As [`Game::check_heap`], for the solvers that list every option of every heap.
    #[doc(hidden)]
    pub fn check_listable(&self, to: u64) -> Result<(), Error> {
        self.check_heap(to)?;
        match self.listable(to) {
            last if last < to => Err(Error::Refused(format!(
                "misère play lists the options of all heaps, up to 2^24 of them, and for {} that \
                 ends at heap {last}, before heap {to}",
                self.name()
            ))),
            _ => Ok(()),
        }
    }

    pub(crate) fn code(&self) -> Option<&Code> {
        match &self.0 {
            Rules::Code(code) => Some(code),
            Rules::Table(_) => None,
        }
    }

    /// The code, if it is finite and written in digits below 8.
    pub(crate) fn octal_code(&self) -> Option<&Code> {
        self.code()
            .filter(|it| it.family == Family::Digits && it.is_finite() && it.most_parts() <= 2)
    }

    /// The most heaps that a move leaves, or 1 if that is more.
    pub(crate) fn most_parts(&self) -> u64 {
        match &self.0 {
            Rules::Code(code) => code.most_parts(),
            Rules::Table(tabled) => tabled.most_parts,
        }
    }

    pub(crate) fn weighing(&self) -> Weighing {
        match &self.0 {
            Rules::Code(code) => code.cheapest_split().map_or(Weighing::Alike, Weighing::Counters),
            Rules::Table(tabled) => tabled.weighing,
        }
    }

    pub(crate) fn has_move(&self, heap: u64) -> bool {
        match &self.0 {
            Rules::Code(code) => code.has_move(heap),
            Rules::Table(tabled) => tabled.table.options(heap).next().is_some(),
        }
    }

    pub(crate) fn option_count(&self, heap: u64) -> u64 {
        match &self.0 {
            Rules::Code(code) => code.option_count(heap),
            Rules::Table(tabled) => tabled.table.options(heap).count() as u64,
        }
    }

    /// Past the end of a table there are none.
    pub(crate) fn options(&self, heap: u64) -> Box<dyn Iterator<Item = Parts> + '_> {
        match &self.0 {
            Rules::Code(code) => Box::new(code.options(heap)),
            Rules::Table(tabled) => Box::new(tabled.table.options(heap).map(Parts::from_slice)),
        }
    }
}
