//! The tables. Each ends before the first heap that is not finished, so a row never changes.

use std::collections::BTreeSet;

use super::Steps;
use super::genera::{self, Block, Genera};
use super::questions::Questions;
use super::quotients::{self, Quotients, Reach, Sizes};
use super::rows::{Class, Rows};
use crate::{Outputs, ReadError, RowSink, Table};
use gamesweep_shared::octal::rules::multisets;
use gamesweep_shared::octal::{Genus, Outcome};

pub const TABLES: &[Table] = &[
    Table {
        name: "steps",
        columns: &[
            "heap",
            "grundy",
            "genus",
            "tame",
            "normal_classes",
            "misere_classes",
            "quotient_order",
            "p_portion",
            "positions",
            "tests",
            "outcomes",
        ],
        on_request: false,
    },
    Table { name: "classes", columns: &["heap", "name", "outcome", "new"], on_request: false },
    Table { name: "questions", columns: &["heap", "count", "minimal", "tests"], on_request: true },
];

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

pub fn steps(sweep: &Steps, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let mut nim_sums = NimSums(vec![BTreeSet::from([0]); sweep.shape.positions + 1]);
    let (mut genera, mut sizes) = (Vec::new().into_iter(), Sizes::new());
    for heap in 1..=sweep.shape.heap {
        if *genera::block_of(heap).start() == heap {
            let block = outputs.folded::<Genera>(&Block::holding(&sweep.game, heap))?;
            genera = block.unwrap_or_default().into_iter();
        }
        let index = usize::from(heap) - 1;
        if quotients::starts_block(heap) && sizes.len() == index {
            match outputs.folded::<Quotients>(&Reach::holding(&sweep.game, heap))? {
                Some(longer) => sizes = longer,
                None => break,
            }
        }
        let Some((grundy, superscript)) = genera.next() else { break };
        let Some(classes) = outputs.folded::<Rows>(&sweep.step(heap))? else { break };
        let (genus, shape) = (Genus { grundy, superscript }, sweep.shape.at(heap));
        sink(vec![
            u64::from(heap).into(),
            grundy.into(),
            genus.to_string().into(),
            genus.is_tame().into(),
            nim_sums.count_with(grundy).into(),
            (classes.len() as u64).into(),
            sizes.get(index).map(|&(order, _)| order).into(),
            sizes.get(index).map(|&(_, p_portion)| p_portion).into(),
            shape.position_count().into(),
            shape.test_count().into(),
            (shape.position_count() * shape.test_count()).into(),
        ])?;
    }
    Ok(())
}

/// More tests only divide classes, so the old members of a class all lay in one class a heap
/// earlier. If the name of that class is among them, it is their least.
pub fn classes(sweep: &Steps, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let mut earlier_names = vec![vec![0; sweep.shape.positions]];
    for heap in 1..=sweep.shape.heap {
        let Some(classes) = outputs.folded::<Rows>(&sweep.step(heap))? else { break };
        let mut classes: Vec<Class> = classes.into_values().collect();
        classes.sort_by(|one, other| one.name.cmp(&other.name));
        for Class { name, is_p, least_old } in &classes {
            let is_old =
                least_old.as_ref().is_some_and(|old| earlier_names.binary_search(old).is_ok());
            sink(vec![
                u64::from(heap).into(),
                multisets::name(name).to_string().into(),
                Outcome::p_if(*is_p).to_string().into(),
                (!is_old).into(),
            ])?;
        }
        earlier_names = classes.into_iter().map(|class| class.name).collect();
    }
    Ok(())
}

pub fn questions(
    sweep: &Steps,
    outputs: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    for heap in 1..=sweep.shape.heap {
        let Some(chosen) = outputs.folded::<Questions>(&sweep.step(heap))? else { break };
        let names: Vec<_> =
            chosen.tests.iter().map(|test| multisets::name(test).to_string()).collect();
        sink(vec![
            u64::from(heap).into(),
            (names.len() as u64).into(),
            chosen.is_minimal.into(),
            names.join(" ").into(),
        ])?;
    }
    Ok(())
}
