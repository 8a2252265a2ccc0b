//! The tables. They are empty until every board is surveyed and solved.

use std::collections::BTreeMap;

use foldhash::HashMap;
use gamesweep_shared::cram::survey::SurveyedBoard;
use num_bigint::BigUint;

use super::overlaps::{Compared, Overlaps};
use super::sweep::{Choice, CramSums};
use crate::contract::*;

pub const TABLES: &[Table<CramSums>] = tables! {
    "sums" (
        sum: Position, product: Count, components: Count, shapes: Count, regions: Count,
        region_sizes: Count, nimber: Count, components_saving: Real, shapes_saving: Real,
        regions_saving: Real,
    ) => sums,
    "growth" (
        boards: Count, sums: Count, components_saving: Real, shapes_saving: Real,
        regions_saving: Real,
    ) => growth,
};

/// What a board brings to a sum.
struct Term {
    name: String,
    occupancies: u64,
    sizes: u64,
    nimber: u32,
    /// For shapes and for regions, a bit for each of the [`Terms::classes`] that the board has.
    classes: [Vec<u64>; 2],
}

struct Terms {
    boards: Vec<Term>,
    /// The sizes of the classes of shapes, and of regions, that belong to the same boards.
    classes: [Vec<u64>; 2],
}

impl Terms {
    fn read(sweep: &CramSums, outputs: &dyn Outputs) -> Result<Option<Self>, ReadError> {
        let counts = outputs.folded::<Overlaps>(&Compared::new(&sweep.surveys))?;
        let nimbers: Option<Vec<u32>> = sweep.valuation.values(outputs)?.into_iter().collect();
        let (Some(counts), Some(nimbers)) = (counts, nimbers) else { return Ok(None) };
        let classes = [&counts.shapes, &counts.regions];
        let term = |(&board, nimber)| {
            let index = sweep.surveys.binary_search(&SurveyedBoard::of(board).ok()?).ok()?;
            let &(occupancies, sizes) = counts.boards.get(index)?;
            let classes = classes.map(|classes| {
                let mut bits = vec![0; classes.len().div_ceil(64)];
                for (class, owners) in classes.keys().enumerate() {
                    let is_owner = owners.binary_search(&(index as u16)).is_ok();
                    bits[class / 64] |= u64::from(is_owner) << (class % 64);
                }
                bits
            });
            Some(Term { name: board.to_string(), occupancies, sizes, nimber, classes })
        };
        let boards = sweep.boards.iter().zip(nimbers).map(term).collect::<Option<_>>();
        let boards = boards.ok_or_else(|| ReadError::Failed("a board has no survey".into()))?;
        Ok(Some(Self { boards, classes: classes.map(|it| it.values().copied().collect()) }))
    }

    /// The components, the shapes and the regions of a sum.
    fn counts(&self, sum: &[&Term]) -> [u64; 3] {
        let union = |kind: usize| {
            let mut total = 0u64;
            for (word, sizes) in self.classes[kind].chunks(64).enumerate() {
                let mut bits = sum.iter().fold(0, |bits, term| bits | term.classes[kind][word]);
                while bits != 0 {
                    total = total.saturating_add(sizes[bits.trailing_zeros() as usize]);
                    bits &= bits - 1;
                }
            }
            total
        };
        [sum.iter().fold(0, |all, term| term.occupancies.saturating_add(all)), union(0), union(1)]
    }

    fn for_each_sum(
        &self,
        sweep: &CramSums,
        mut visit: impl FnMut(&[&Term]) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        match &sweep.choice {
            Choice::Named(sums) => {
                let terms: HashMap<_, _> = sweep.boards.iter().zip(&self.boards).collect();
                sums.iter().try_for_each(|sum| {
                    visit(&sum.boards().iter().map(|board| terms[board]).collect::<Vec<_>>())
                })
            }
            Choice::Every(components) => components.clone().try_for_each(|size| {
                let mut chosen = vec![0; size];
                loop {
                    visit(&chosen.iter().map(|&board| &self.boards[board]).collect::<Vec<_>>())?;
                    let can_rise = |&board: &usize| board + 1 < self.boards.len();
                    let Some(place) = chosen.iter().rposition(can_rise) else { return Ok(()) };
                    let next = chosen[place] + 1;
                    chosen[place..].fill(next);
                }
            }),
        }
    }
}

/// The logarithms of each count over the next, since a product can outgrow a float.
fn savings(sum: &[&Term], counts: [u64; 3]) -> [f64; 3] {
    let product: f64 = sum.iter().map(|term| (term.occupancies as f64).ln()).sum();
    let [components, shapes, regions] = counts.map(|count| (count as f64).ln());
    [product - components, components - shapes, shapes - regions]
}

/// To four significant digits, and unknown if there is no such float.
fn factor(logarithm: f64) -> Cell {
    format!("{:.3e}", logarithm.exp()).parse().ok().filter(|it: &f64| it.is_finite()).into()
}

fn sums(sweep: &CramSums, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let Some(terms) = Terms::read(sweep, outputs)? else { return Ok(()) };
    terms.for_each_sum(sweep, |sum| {
        let names: Vec<&str> = sum.iter().map(|term| &term.name[..]).collect();
        let product: BigUint = sum.iter().map(|term| term.occupancies).product();
        let counts = terms.counts(sum);
        let mut row = row![names.join("+"), Cell::count(&product)];
        row.extend(counts.map(Cell::Count));
        row.push(sum.iter().fold(0, |sizes, term| sizes | term.sizes).count_ones().into());
        row.push(sum.iter().fold(0, |nimber, term| nimber ^ term.nimber).into());
        row.extend(savings(sum, counts).map(factor));
        sink(row)
    })
}

/// The geometric mean of each saving, over the sums of each number of boards.
fn growth(sweep: &CramSums, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let Some(terms) = Terms::read(sweep, outputs)? else { return Ok(()) };
    let mut totals = BTreeMap::<u64, (u64, [f64; 3])>::new();
    terms.for_each_sum(sweep, |sum| {
        let (sums, total) = totals.entry(sum.len() as u64).or_default();
        *sums += 1;
        total.iter_mut().zip(savings(sum, terms.counts(sum))).for_each(|(total, it)| *total += it);
        Ok(())
    })?;
    totals.into_iter().try_for_each(|(boards, (sums, total))| {
        let means = total.map(|total| factor(total / sums as f64));
        sink([boards.into(), sums.into()].into_iter().chain(means).collect())
    })
}
