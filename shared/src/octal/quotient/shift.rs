//! Octal games that are one another but for a shift of the heaps.
//!
//! If a heap of 1 has no move, it counts for nothing, and we may take a counter off every heap.
//! That gives another octal game. Doing so until heap 1 has a move gives Guy and Smith's *standard
//! form*: heap n + 2 of 0.4 and heap n + 1 of 0.07 are both heap n of 0.137.

use std::iter::repeat_n;

use super::{Ending, IDENTITY, Solution};
use crate::budget::{Budget, Stop};
use crate::octal::normal::{Period, Proof, Theorem};
use crate::octal::rules::Game;

pub struct StandardForm {
    /// From the one before the point on, without trailing zeros.
    pub digits: Vec<u8>,
    /// Heap n of the standard form is heap n + `shift` of the game.
    pub shift: u64,
}

impl StandardForm {
    /// `None` for a game that has no move, or no finite octal code.
    pub fn of(game: &Game) -> Option<Self> {
        let digits = octal_digits(game).filter(|digits| digits.iter().any(|&digit| digit != 0))?;
        let mut form = Self { digits, shift: 0 };
        while form.digits.get(1).is_none_or(|digit| digit & 1 == 0) {
            let mut lower = vec![0; form.digits.len() + 1];
            for (taken, digit) in form.digits.into_iter().enumerate() {
                // Leaving no heap takes a counter less, and leaving two takes one more. A heap that
                // is left may now be empty.
                lower[taken.saturating_sub(1)] |= digit & 1;
                lower[taken] |= if digit & 2 == 0 { 0 } else { 3 };
                lower[taken + 1] |= if digit & 4 == 0 { 0 } else { 7 };
            }
            while lower.last() == Some(&0) {
                lower.pop();
            }
            form = Self { digits: lower, shift: form.shift + 1 };
        }
        Some(form)
    }
}

fn octal_digits(game: &Game) -> Option<Vec<u8>> {
    game.octal_code().map(|code| (0..=code.length).map(|taken| code.digit(taken)).collect())
}

/// An octal game, whose heap n + `by` is heap n of some other game.
#[derive(Clone, Copy)]
pub struct Shift {
    pub by: u64,
    theorem: Theorem,
}

impl Shift {
    pub fn new(game: &Game, by: u64) -> Option<Self> {
        Some(Self { by, theorem: Theorem::covering(game, 2)? })
    }

    /// How many values prove a period of the other game for this one.
    fn values_needed(self, period: u64, preperiod: u64) -> u64 {
        self.theorem.values_for(preperiod + self.by, period)
    }

    /// Whether a solution of the other game that ends so at `heap` gives this game's up to `to`.
    pub fn carries_over(self, ending: Ending, heap: u64, to: u64) -> bool {
        match ending {
            Ending::Solved { period, preperiod } => self.values_needed(period, preperiod) <= to + 1,
            Ending::Reached => heap + self.by == to,
            Ending::Limit { .. } => heap + self.by < to,
        }
    }

    /// This game's solution, from one that carries over. Its period is proved from its own values,
    /// as the theorem reads a different number of them for each code.
    pub fn apply(self, mut solution: Solution, budget: &Budget) -> Result<Solution, Stop> {
        let length = match solution.ending {
            Ending::Solved { period, preperiod } => self.values_needed(period, preperiod),
            _ => solution.values.len() as u64 + self.by,
        };
        let later = (0..length - self.by).map_while(|heap| solution.value(heap));
        solution.values = repeat_n(IDENTITY, self.by as usize).chain(later).collect();
        solution.steps.iter_mut().for_each(|step| step.heap += self.by);
        let proof = self.theorem.proof(&solution.values, budget)?;
        if let Some(Proof { period: Period { start, length, .. }, heap }) = proof {
            solution.values.truncate(heap as usize + 1);
            solution.ending = Ending::Solved { period: length, preperiod: start };
        }
        Ok(solution)
    }
}
