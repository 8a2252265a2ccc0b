//! The fewest tests that tell the classes at one heap apart. Its inputs are the layers, then the rows.

use gamesweep_shared::memory::Metered;
use gamesweep_shared::octal::closure::{row_holds, separate};
use gamesweep_shared::octal::rules::{Heap, multisets};
use serde::{Deserialize, Serialize};

use super::outcomes;
use super::rows::{Classes, Rows};
use super::step::Step;
use crate::contract::*;

pub struct Questions;

#[derive(Serialize, Deserialize)]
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

stage_kind!(Questions(Step) = "staircase-questions", version 1);

impl Undivided for Questions {
    type Output = Chosen;

    fn compute(step: &Step, context: &Context) -> Result<Chosen, ShardError> {
        let (bounds, budget) = (step.bounds()?, context.budget);
        let encoded = context.input(bounds.heap.into())?;
        let _decoded = budget.reserve(12 * encoded.len() as u64)?;
        let classes: Classes = decode(encoded)?;
        Rows::validate(step, 0..bounds.position_count(), &classes)?;
        let table = outcomes::table(step, context)?;

        // The columns are put in the order of names, so that simple tests are preferred.
        let mut ranks = Metered::new(budget)?;
        for test in multisets::by_name(bounds.tests, bounds.heap) {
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
        let tests =
            found.tests.iter().map(|&column| multisets::unrank(bounds.tests, ranks[column]));
        Ok(Chosen { is_minimal: found.is_minimal, tests: tests.collect() })
    }

    fn validate(step: &Step, chosen: &Chosen) -> Result<(), Malformed> {
        let bounds = step.bounds()?;
        let is_test = |test: &Vec<Heap>| {
            test.len() == bounds.tests
                && test.is_sorted()
                && test.iter().all(|&heap| heap <= bounds.heap)
        };
        require(chosen.tests.iter().all(is_test), "a question is not a test of the closure")?;
        require(chosen.tests.is_sorted_by(|a, b| a < b), "the questions are out of order")
    }
}
