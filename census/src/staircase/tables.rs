//! The tables. Each ends before the first heap that is not finished, so a row never changes.

use std::collections::BTreeSet;

use gamesweep_shared::octal::rules::multisets;
use gamesweep_shared::octal::{Genus, Outcome};

use super::stages::genera::{self, Genera, HeapRange};
use super::stages::questions::Questions;
use super::stages::quotients::{self, Quotients, Reach, Sizes};
use super::stages::rows::{Class, Rows};
use super::sweep::Staircase;
use crate::contract::*;

pub const TABLES: &[Table<Staircase>] = tables! {
    "steps" (
        heap: Count, grundy: Count, genus: Genus, tame: Truth, normal_classes: Count,
        misere_classes: Count, quotient_order: Count, p_portion: Count, positions: Count,
        tests: Count, outcomes: Count,
    ) => steps,
    "classes" (heap: Count, name: Position, outcome: Text, new: Truth) => classes,
    "questions" on_request (heap: Count, count: Count, minimal: Truth, tests: List) => questions,
};

/// The nim-sums of at most 0, 1, 2, ... of the heaps so far.
struct NimSums(Vec<BTreeSet<u32>>);

impl NimSums {
    /// Admits a heap, and counts the sums. Two copies of a value cancel, so one is enough.
    fn count_with(&mut self, value: u32) -> u64 {
        for heaps in (1..self.0.len()).rev() {
            let sums: Vec<u32> = self.0[heaps - 1].iter().map(|sum| sum ^ value).collect();
            self.0[heaps].extend(sums);
        }
        self.0.last().map_or(0, |sums| sums.len() as u64)
    }
}

fn steps(sweep: &Staircase, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let mut nim_sums = NimSums(vec![BTreeSet::from([0]); sweep.bounds.positions + 1]);
    let (mut genera, mut sizes) = (Vec::new().into_iter(), Sizes::new());
    for heap in 1..=sweep.bounds.heap {
        if *genera::range_of(heap).start() == heap {
            let range = outputs.folded::<Genera>(&HeapRange::holding(&sweep.game, heap))?;
            genera = range.unwrap_or_default().into_iter();
        }
        let index = usize::from(heap) - 1;
        if quotients::starts_range(heap) && sizes.len() == index {
            match outputs.folded::<Quotients>(&Reach::holding(&sweep.game, heap))? {
                Some(longer) => sizes = longer,
                None => break,
            }
        }
        let Some((grundy, superscript)) = genera.next() else { break };
        let Some(classes) = outputs.folded::<Rows>(&sweep.step(heap))? else { break };
        let (genus, bounds) = (Genus { grundy, superscript }, sweep.bounds.at(heap));
        let (order, p_portion) = sizes.get(index).copied().unzip();
        let (positions, tests) = (bounds.position_count(), bounds.test_count());
        let mut row = row![heap, grundy, genus.to_string(), genus.is_tame()];
        row.extend(row![nim_sums.count_with(grundy), Cell::count(classes.len()), order, p_portion]);
        row.extend(row![positions, tests, positions * tests]);
        sink(row)?;
    }
    Ok(())
}

/// More tests only divide classes, so the old members of a class all lay in one class a heap
/// earlier. If the name of that class is among them, it is their least.
fn classes(sweep: &Staircase, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let mut earlier_names = vec![vec![0; sweep.bounds.positions]];
    for heap in 1..=sweep.bounds.heap {
        let Some(classes) = outputs.folded::<Rows>(&sweep.step(heap))? else { break };
        let mut classes: Vec<Class> = classes.into_values().collect();
        classes.sort_by(|one, other| one.name.cmp(&other.name));
        for Class { name, is_p, least_old } in &classes {
            let is_old =
                least_old.as_ref().is_some_and(|old| earlier_names.binary_search(old).is_ok());
            let (name, outcome) = (multisets::name(name), Outcome::p_if(*is_p));
            sink(row![heap, Cell::text(name), Cell::text(outcome), !is_old])?;
        }
        earlier_names = classes.into_iter().map(|class| class.name).collect();
    }
    Ok(())
}

fn questions(
    sweep: &Staircase,
    outputs: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    for heap in 1..=sweep.bounds.heap {
        let Some(chosen) = outputs.folded::<Questions>(&sweep.step(heap))? else { break };
        let names = Cell::list(chosen.tests.iter().map(|test| multisets::name(test)));
        sink(row![heap, Cell::count(chosen.tests.len()), chosen.is_minimal, names])?;
    }
    Ok(())
}
