//! Rules of thumb for choosing a move, scored on the survivors of paired positions.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::database::Database;
use super::paired::{Paired, PairedError, for_each_irreducible};
use crate::budget::Budget;
use crate::mask::Mask;
use crate::sylver::position::Position;

/// What a rule may look at.
#[derive(Clone, Copy)]
struct Move {
    number: i32,
    /// By how much the genus falls.
    closes: i32,
    frobenius_before: i32,
    frobenius_after: i32,
    survivors_after: i32,
}

pub struct Rule {
    pub name: &'static str,
    /// The least comes first, and ties go to the smaller move.
    order: fn(&Move) -> i32,
}

/// Scores are stored in this order.
pub const RULES: [Rule; 10] = [
    Rule { name: "largest", order: |it| -it.number },
    Rule { name: "smallest", order: |it| it.number },
    Rule { name: "closes-fewest", order: |it| it.closes },
    Rule { name: "closes-most", order: |it| -it.closes },
    Rule { name: "leaves-largest-gap", order: |it| -it.frobenius_after },
    Rule { name: "leaves-smallest-gap", order: |it| it.frobenius_after },
    Rule { name: "nearest-largest-gap", order: |it| it.frobenius_before - it.number },
    Rule { name: "leaves-fewest-survivors", order: |it| it.survivors_after },
    Rule { name: "closes-odd", order: |it| 1 - it.closes % 2 },
    Rule { name: "closes-even", order: |it| it.closes % 2 },
];

/// A probability of 1. Fixed point adds up to the same total in any order, as floats do not.
pub const CERTAIN: u64 = 1 << 32;

/// One rule's sums over positions. The layout is that of stored results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// Positions whose first choice wins.
    pub first: u64,
    /// The ranks of the first winners.
    pub rank_sum: u64,
    /// Survivors tied for first.
    pub kept: u64,
    /// Positions in which none of those wins.
    pub wrong: u64,
    /// What `wrong` would be on average if as many were kept at random, times [`CERTAIN`].
    pub wrong_by_chance: u64,
}

/// Sums over paired positions. The layout is that of stored results.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scores {
    /// How many positions have each number of survivors and of winners.
    pub lengths: BTreeMap<(u32, u32), u64>,
    pub rules: [Score; RULES.len()],
}

/// Sums over the symmetric and pseudo-symmetric semigroups.
#[derive(Default)]
pub struct Irreducibles {
    pub symmetric: u64,
    pub pseudo_symmetric: u64,
    pub scores: Scores,
}

impl Irreducibles {
    /// Those in some of the [`super::irreducible_pieces`] of a genus that the database holds.
    pub fn of(
        genus: u32,
        pieces: Range<u64>,
        database: &Database,
        budget: &Budget,
    ) -> Result<Self, PairedError> {
        let mut sums = Self::default();
        for_each_irreducible(
            genus,
            pieces,
            database,
            budget,
            #[inline(always)]
            |position, paired| {
                sums.symmetric += u64::from(position.frobenius() % 2 == 1);
                sums.pseudo_symmetric += u64::from(position.frobenius() % 2 == 0);
                if let Some(paired) = &paired {
                    sums.scores.record(paired);
                }
            },
        )?;
        Ok(sums)
    }
}

impl Scores {
    #[inline(always)]
    fn record(&mut self, paired: &Paired) {
        let &Paired { position, survivors, winners } = paired;
        *self.lengths.entry((survivors.size(), winners.size())).or_default() += 1;
        let mut moves = Vec::with_capacity(survivors.size() as usize);
        for number in survivors.elements() {
            moves.push(Move::new(position, number));
        }
        let wins = |choice: &&Move| winners.has(choice.number as u32);
        for (rule, score) in RULES.iter().zip(&mut self.rules) {
            let place = |choice: &Move| ((rule.order)(choice), choice.number);
            let winner = moves.iter().filter(wins).map(place).min();
            let winner = winner.expect("a paired position has a winner");
            let (best, _) = moves.iter().map(place).fold(winner, Ord::min);
            let ahead = moves.iter().filter(|choice| place(choice) < winner).count() as u64;
            let kept = moves.iter().filter(|choice| place(choice).0 == best).count() as u32;
            score.add(&Score {
                first: u64::from(ahead == 0),
                rank_sum: ahead + 1,
                kept: kept.into(),
                wrong: u64::from(winner.0 != best),
                wrong_by_chance: chance_of_no_winner(survivors.size(), winners.size(), kept),
            });
        }
    }

    pub fn add(&mut self, other: &Self) {
        for (&lengths, &count) in &other.lengths {
            let total = self.lengths.entry(lengths).or_default();
            *total = total.saturating_add(count);
        }
        self.rules.iter_mut().zip(&other.rules).for_each(|(total, score)| total.add(score));
    }

    /// The sum over positions of a function of their numbers of survivors and winners.
    pub fn sum(&self, term: impl Fn(u32, u32) -> u32) -> u64 {
        let terms = self.lengths.iter().map(|(&(survivors, winners), count)| {
            count.saturating_mul(term(survivors, winners).into())
        });
        terms.fold(0, u64::saturating_add)
    }

    /// The mean of such a function, if there is a position.
    pub fn mean(&self, term: impl Fn(f64, f64) -> f64) -> Option<f64> {
        let terms = self.lengths.iter().map(|(&(survivors, winners), &count)| {
            count as f64 * term(survivors.into(), winners.into())
        });
        (!self.lengths.is_empty()).then(|| terms.sum::<f64>() / self.sum(|_, _| 1) as f64)
    }
}

impl Score {
    /// True sums stay far from the limit; false ones from a peer must not panic.
    fn add(&mut self, other: &Self) {
        self.first = self.first.saturating_add(other.first);
        self.rank_sum = self.rank_sum.saturating_add(other.rank_sum);
        self.kept = self.kept.saturating_add(other.kept);
        self.wrong = self.wrong.saturating_add(other.wrong);
        self.wrong_by_chance = self.wrong_by_chance.saturating_add(other.wrong_by_chance);
    }
}

impl Move {
    #[inline(always)]
    fn new(before: Position<u128>, number: u32) -> Self {
        let after = before.play(number);
        let survivors = match after.frobenius() {
            0..64 => Position(after.0 as u64).survivors().size(),
            _ => after.survivors().size(),
        };
        Self {
            number: number as i32,
            closes: (before.genus() - after.genus()) as i32,
            frobenius_before: before.frobenius() as i32,
            frobenius_after: after.frobenius() as i32,
            survivors_after: survivors as i32,
        }
    }
}

/// The chance that each winner in turn falls outside `kept` survivors drawn at random.
fn chance_of_no_winner(survivors: u32, winners: u32, kept: u32) -> u64 {
    (0..winners).fold(CERTAIN, |chance, placed| {
        chance * u64::from((survivors - kept).saturating_sub(placed))
            / u64::from(survivors - placed)
    })
}
