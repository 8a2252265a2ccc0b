//! Paired positions with their survivors and winners.

use serde::{Deserialize, Serialize};

use super::position::{Lifted, Position};
use super::table::Table;
use crate::semigroup::cpu::Cpu;
use crate::semigroup::draft::{Family, Prefix};
use crate::semigroup::mask::Mask;
use crate::semigroup::walk::for_each_semigroup;

/// The layout is that of stored results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shortlist {
    pub position: Position<u128>,
    pub survivors: u128,
    /// Not empty, and among the survivors.
    pub winners: u128,
}

/// The table of P-positions disagrees with the theorem that every paired position is N.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Contradiction {
    #[error("the paired position <{}> is P", .0.spelled(","))]
    PairedIsP(Position<u128>),
    #[error("the struck move {1} wins in <{generators}>", generators = .0.spelled(","))]
    StruckMoveWins(Position<u128>, u32),
}

impl Shortlist {
    /// Every move is looked up, struck or not, so that the census checks the theorem.
    #[inline(always)]
    pub fn new(
        cpu: impl Cpu,
        position: Position<u128>,
        table: &Table,
    ) -> Result<Self, Contradiction> {
        let (survivors, mut winners) = (position.survivors(), 0);
        for number in position.moves().elements() {
            winners |= u128::from(table.is_p(cpu, position.play(number))) << number;
        }
        if winners == 0 || table.is_p(cpu, position) {
            return Err(Contradiction::PairedIsP(position));
        }
        match (winners & !survivors).elements().next() {
            Some(struck) => Err(Contradiction::StruckMoveWins(position, struck)),
            None => Ok(Self { position, survivors, winners }),
        }
    }
}

/// The symmetric and pseudo-symmetric semigroups of a genus, in pieces. There is at least one.
pub fn irreducible_pieces(genus: u32) -> impl Iterator<Item = (Family, Prefix)> {
    let families = Family::up_to(genus).filter(move |family| 2 * genus <= family.frobenius + 2);
    families.flat_map(move |family| {
        let room = (family.frobenius / 2).saturating_sub(family.multiplicity);
        let length = room.min(genus.saturating_sub(24) / 4);
        (0..1 << length).map(move |gaps| (family, Prefix { length, gaps }))
    })
}

#[inline(always)]
pub fn for_each_position<E>(
    cpu: impl Cpu,
    genus: u32,
    (family, prefix): (Family, Prefix),
    mut visit: impl FnMut(Position<u128>) -> Result<(), E>,
) -> Result<(), E> {
    let multiplicity = family.multiplicity;
    for_each_semigroup(
        cpu,
        family,
        prefix,
        genus,
        #[inline(always)]
        |upper| visit(Position(Lifted { multiplicity, upper }.gaps())),
    )
}
