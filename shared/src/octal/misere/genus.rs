//! Conway's genus of a heap.
//!
//! The misère Grundy value of a position is the one n for which it is P beside the Nim heap \*n.
//! So the genus is read from the outcomes of a game that has Nim heaps as well. \*2 has a level
//! there that is never cut, so one lasso gives the outcomes beside any number of copies of it.

#![warn(missing_docs)]

use std::fmt;
use std::ops::RangeInclusive;

use super::solver::{Fixed, Solver};
use crate::budget::Budget;
use crate::octal::Error;
use crate::octal::diagram::{Diagram, Halt};
use crate::octal::rules::{Game, Heap, MAX_HEAP, Ruleset};
use crate::octal::sections::Attempt;

const MAX_VALUE: Heap = 1023;

/// A heap's Grundy value, with its misère Grundy values beside 0, 1, 2, ... Nim heaps of two.
///
/// It is displayed as `3^1431`, or `6^(1,9,10,8)` if an entry is above 9.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    #[doc(hidden)]
    pub grundy: u32,
    #[doc(hidden)]
    pub superscript: Vec<u32>,
}

impl Genus {
    /// The value in normal play.
    pub fn grundy(&self) -> u32 {
        self.grundy
    }

    /// The misère values, up to the first two that then alternate for ever.
    pub fn superscript(&self) -> &[u32] {
        &self.superscript
    }

    /// Whether some Nim position has this genus. That says nothing about the heap's followers.
    pub fn is_tame(&self) -> bool {
        matches!((self.grundy, self.superscript()), (0, [1, 2, 0]) | (1, [0, 3, 1]))
            || self.superscript == [self.grundy, self.grundy ^ 2]
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries: Vec<String> = self.superscript.iter().map(u32::to_string).collect();
        if self.superscript.iter().all(|&entry| entry <= 9) {
            formatter.pad(&format!("{}^{}", self.grundy, entries.concat()))
        } else {
            formatter.pad(&format!("{}^({})", self.grundy, entries.join(",")))
        }
    }
}

/// The genus of a heap. A heap above 1,000, or a misère value above 1,023, is refused.
pub fn genus(game: &Game, heap: u64, budget: &Budget) -> Result<Genus, Error> {
    if heap > MAX_HEAP.into() {
        let cause = format!("the genus is computed up to heap {MAX_HEAP}, not at heap {heap}");
        return Err(Error::Refused(cause));
    }
    game.check_listable(heap)?;
    Ok(genera(game, heap as Heap..=heap as Heap, budget)?.remove(0))
}

/// The genera of some heaps, which share their work.
pub fn genera(
    game: &Game,
    sizes: RangeInclusive<Heap>,
    budget: &Budget,
) -> Result<Vec<Genus>, Error> {
    let to = *sizes.end();
    let number = |size: Heap| if size == 0 { 0 } else { size + 2 };
    // A value is at most the number of options, and two of those are moves in a *2.
    let most_options = sizes.clone().map(|size| game.option_count(size.into())).max();
    let largest_value = (most_options.unwrap_or(0) + 2).min(MAX_VALUE.into()) as Heap;
    let rules = Ruleset::with_nim(game, to, largest_value, budget)?;
    let grundy = Vec::from_iter((0..=to).map(|size| rules.nim_sum(&[number(size)])));
    // No search could settle every number of twos, so no section is given up.
    let fixed = Fixed { cap: Some(usize::MAX), ..Fixed::default() };
    let mut solver = Solver::of(rules, vec![to + 2], fixed, budget)?;
    let genus_of = |size: Heap| {
        let heap = number(size);
        let nim_heaps = (0..=largest_value).map(|value| Ruleset::nim_heap(value, to));
        let superscript = solver.answer(budget, |outcomes| {
            outcomes.heads.answer(None, budget, |it| misere_values(it, heap, nim_heaps.clone()))
        })?;
        let superscript = superscript.ok_or_else(|| {
            Error::Refused(format!("heap {size} has a misère value above {MAX_VALUE}"))
        })?;
        Ok(Genus { grundy: grundy[usize::from(size)], superscript })
    };
    sizes.map(genus_of).collect()
}

fn misere_values(
    attempt: &mut Attempt,
    heap: Heap,
    nim_heaps: impl Iterator<Item = Heap> + Clone,
) -> Result<Option<Vec<u32>>, Halt> {
    let (mut values, mut recurring) = (Vec::new(), 0);
    while recurring < 2 {
        let twos = values.len();
        let mut found = None;
        for (value, nim_heap) in (0..).zip(nim_heaps.clone()) {
            let set = attempt.p_positions_beside(&[heap.max(nim_heap), heap.min(nim_heap)], 2)?;
            let diagram = &mut attempt.pieces.view;
            let set = diagram.shift(set, if nim_heap <= 2 { nim_heap } else { 0 })?;
            if diagram.beside(set, 2, twos).holds_empty() {
                let lasso = diagram.lasso(set, 2);
                found = Some((value, twos >= lasso.prefix && lasso.length - lasso.prefix <= 2));
                break;
            }
        }
        let Some((value, recurs_every_other_time)) = found else { return Ok(None) };
        values.push(value);
        recurring = if recurs_every_other_time { recurring + 1 } else { 0 };
    }
    while matches!(values[..], [.., earlier, _, last] if earlier == last) {
        values.pop();
    }
    Ok(Some(values))
}

/// With none but those of the Nim heaps, the genus of heap 64 takes a hundred times as long.
#[test]
fn the_small_heaps_of_dawsons_chess_get_levels() {
    let budget = Budget::unlimited();
    let rules = Ruleset::with_nim(&"dawson".parse().unwrap(), 64, 34, &budget).unwrap();
    let levels = super::Choice::new(&rules, &[66], false, None, &budget).unwrap().levels;
    assert!((8..=22).contains(&levels), "{levels}");
}
