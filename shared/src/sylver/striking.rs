//! What striking the moves to paired positions saves a search.

use serde::{Deserialize, Serialize};

use super::position::Position;
use super::table::Table;
use crate::semigroup::cpu::Cpu;
use crate::semigroup::mask::Mask;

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
    #[inline(always)]
    pub fn record(&mut self, cpu: impl Cpu, position: Position<u128>, table: &Table) {
        match position.frobenius() {
            0..64 => self.record_in(cpu, Position(position.0 as u64), table),
            _ => self.record_in(cpu, position, table),
        }
    }

    #[inline(always)]
    fn record_in<M: Mask>(&mut self, cpu: impl Cpu, position: Position<M>, table: &Table) {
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
                is_won = table.is_p(cpu, after);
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
