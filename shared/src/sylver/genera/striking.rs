//! What striking the moves to paired positions saves a search.

use serde::{Deserialize, Serialize};

use super::database::Database;
use super::paired::for_each_position;
use crate::budget::{Budget, Stop};
use crate::cpu::{Cpu, compiled_for, with_best_cpu};
use crate::mask::Mask;
use crate::semigroup::families::{Family, Prefix};
use crate::sylver::position::Position;

/// Sums over positions. The layout is that of stored results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Striking {
    pub positions: u64,
    pub moves: u64,
    pub survivors: u64,
    /// The moves tried by a search that goes upwards and stops at the first winner.
    pub examined: u64,
    /// The survivors among those.
    pub examined_survivors: u64,
}

impl Striking {
    /// The sums over some pages of `genus`, from a database of all smaller genera.
    pub fn of_pages(
        genus: u32,
        pages: &mut dyn Iterator<Item = (Family, Prefix)>,
        database: &Database,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut sums = Self::default();
        for page in pages {
            with_best_cpu!(cpu => compiled_for!(cpu, {
                for_each_position(cpu, genus, page, #[inline(always)] |position| {
                    match position.frobenius() {
                        0..64 => sums.record(cpu, Position(position.0 as u64), database),
                        _ => sums.record(cpu, position, database),
                    }
                    if sums.positions % 1024 == 0 { budget.advance(1024) } else { Ok(()) }
                })
            }))?;
        }
        Ok(sums)
    }

    #[inline(always)]
    fn record<M: Mask>(&mut self, cpu: impl Cpu, position: Position<M>, database: &Database) {
        let mut is_won = false;
        self.positions += 1;
        for number in position.moves().elements() {
            let after = position.play(number);
            let survives = u64::from(!after.is_paired());
            self.moves += 1;
            self.survivors += survives;
            if !is_won {
                self.examined += 1;
                self.examined_survivors += survives;
                is_won = database.is_p(cpu, after);
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.positions = self.positions.saturating_add(other.positions);
        self.moves = self.moves.saturating_add(other.moves);
        self.survivors = self.survivors.saturating_add(other.survivors);
        self.examined = self.examined.saturating_add(other.examined);
        self.examined_survivors = self.examined_survivors.saturating_add(other.examined_survivors);
    }
}
