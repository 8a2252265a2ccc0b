//! The fewest tests that tell the classes at one heap apart. Its inputs are the layers, then the rows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::rows::{Classes, Rows};
use super::{Step, outcomes, require};
use crate::{Context, Folded, Malformed, Outputs, ShardError, Stage, StageKey, StageKind, decode};
use gamesweep_shared::memory::Metered;
use gamesweep_shared::octal::closure::{row_holds, separate};
use gamesweep_shared::octal::rules::{Heap, multisets};

pub struct Questions;

#[derive(Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Chosen {
    pub is_minimal: bool,
    /// In the order of names, each padded with zeros in front.
    pub tests: Vec<Vec<Heap>>,
}

pub const COST: f64 = 5e4;

/// The list of inputs is long, so it is left out once the stage is finished.
pub fn stage(step: &Step, layers: &[StageKey], rows: StageKey, outputs: &dyn Outputs) -> Stage {
    let mut stage = Stage::new::<Questions>(step, format!("questions at heap {}", step.heap), 1);
    if !outputs.contains(&stage.key) {
        stage.inputs = layers.iter().cloned().chain([rows]).collect();
    }
    stage
}

impl StageKind for Questions {
    const NAME: &'static str = "staircase-questions";
    const VERSION: u32 = 1;
    type Parameters = Step;
}

impl Folded for Questions {
    type Partial = Chosen;

    fn compute(step: &Step, _: Range<u64>, context: &Context) -> Result<Chosen, ShardError> {
        let (shape, budget) = (step.shape()?, context.budget);
        let encoded = context.input(shape.heap.into())?;
        let _decoded = budget.reserve(12 * encoded.len() as u64)?;
        let classes: Classes = decode(encoded)?;
        Rows::validate(step, 0..shape.position_count(), &classes)?;
        let table = outcomes::table(step, context)?;

        // The columns are put in the order of names, so that simple tests are preferred.
        let mut ranks = Metered::new(budget)?;
        for test in multisets::by_name(shape.tests, shape.heap) {
            budget.advance(1)?;
            ranks.push(multisets::rank(&test))?;
        }
        let mut by_rank = Metered::filled(0, table.row_length(), budget)?;
        let mut matrix = Metered::filled(0, classes.len() * by_rank.len(), budget)?;
        for (class, row) in classes.values().zip(matrix.chunks_mut(table.row_length())) {
            budget.advance(1)?;
            table.read_row(&class.name, &mut by_rank);
            for (column, &rank) in ranks.iter().enumerate() {
                row[column / 64] |= u64::from(row_holds(&by_rank, rank)) << (column % 64);
            }
        }
        let found = separate(&matrix.chunks(by_rank.len()).collect::<Vec<_>>(), budget)?;
        let tests = found.tests.iter().map(|&column| multisets::unrank(shape.tests, ranks[column]));
        Ok(Chosen { is_minimal: found.is_minimal, tests: tests.collect() })
    }

    fn validate(step: &Step, _: Range<u64>, chosen: &Chosen) -> Result<(), Malformed> {
        let shape = step.shape()?;
        let is_test = |test: &Vec<Heap>| {
            test.len() == shape.tests
                && test.is_sorted()
                && test.iter().all(|&heap| heap <= shape.heap)
        };
        require(chosen.tests.iter().all(is_test), "a question is not a test of the closure")?;
        require(chosen.tests.is_sorted_by(|a, b| a < b), "the questions are out of order")
    }

    /// There is one unit, so nothing is ever folded in.
    fn fold(total: &mut Chosen, partial: Chosen) {
        *total = std::mem::take(total).min(partial);
    }
}
