//! Paired positions with their survivors and winners.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::database::Database;
use crate::budget::{Budget, Stop};
use crate::cpu::{Cpu, compiled_for, with_best_cpu};
use crate::mask::Mask;
use crate::semigroup::families::{Family, Prefix, for_each_semigroup};
use crate::sylver::position::{Lifted, Position};

/// The layout is that of stored results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Paired {
    pub position: Position<u128>,
    pub survivors: u128,
    /// Not empty, and among the survivors.
    pub winners: u128,
}

/// All but the first say that the database disagrees with the theorem that paired positions are N.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PairedError {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("the paired position <{}> is P", .0.spelled(","))]
    PairedIsP(Position<u128>),
    #[error("the struck move {1} wins in <{generators}>", generators = .0.spelled(","))]
    StruckMoveWins(Position<u128>, u32),
}

impl Paired {
    /// The survivors, and the winners.
    pub fn moves(&self) -> [impl Iterator<Item = u32>; 2] {
        [self.survivors, self.winners].map(Mask::elements)
    }

    /// Every move is looked up, struck or not, so that the census checks the theorem.
    #[inline(always)]
    fn new(
        cpu: impl Cpu,
        position: Position<u128>,
        database: &Database,
    ) -> Result<Self, PairedError> {
        let (survivors, mut winners) = (position.survivors(), 0);
        for number in position.moves().elements() {
            winners |= u128::from(database.is_p(cpu, position.play(number))) << number;
        }
        if winners == 0 || database.is_p(cpu, position) {
            return Err(PairedError::PairedIsP(position));
        }
        match (winners & !survivors).elements().next() {
            Some(struck) => Err(PairedError::StruckMoveWins(position, struck)),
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

/// Visits the semigroups in some of those pieces, with their moves if they are paired.
#[inline(always)]
pub(super) fn for_each_irreducible(
    genus: u32,
    pieces: Range<u64>,
    database: &Database,
    budget: &Budget,
    mut visit: impl FnMut(Position<u128>, Option<Paired>),
) -> Result<(), PairedError> {
    for piece in irreducible_pieces(genus).take(pieces.end as usize).skip(pieces.start as usize) {
        with_best_cpu!(cpu => compiled_for!(cpu, {
            for_each_position(cpu, genus, piece, #[inline(always)] |position| {
                let mut paired = None;
                if position.is_paired() {
                    paired = Some(Paired::new(cpu, position, database)?);
                }
                visit(position, paired);
                budget.advance(1).map_err(PairedError::from)
            })
        }))?;
    }
    Ok(())
}

/// Visits the paired positions in some of those pieces.
pub fn list_paired(
    genus: u32,
    pieces: Range<u64>,
    database: &Database,
    budget: &Budget,
    visit: &mut dyn FnMut(&Paired),
) -> Result<(), PairedError> {
    for_each_irreducible(genus, pieces, database, budget, |_, it| it.iter().for_each(&mut *visit))
}

#[inline(always)]
pub(super) fn for_each_position<E>(
    cpu: impl Cpu,
    genus: u32,
    (family, prefix): (Family, Prefix),
    mut visit: impl FnMut(Position<u128>) -> Result<(), E>,
) -> Result<(), E> {
    let multiplicity = family.multiplicity;
    for_each_semigroup(
        cpu,
        (family, prefix),
        genus,
        #[inline(always)]
        |upper| visit(Position(Lifted { multiplicity, upper }.gaps())),
    )
}
