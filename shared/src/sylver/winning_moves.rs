//! The winning moves of one position, one by one.

use std::iter::FusedIterator;

use super::position::Position;
use super::search::{Node, Search, Widest};
use super::solver::Solver;
use crate::budget::{Budget, Stop};
use crate::cpu::{Cpu, with_best_cpu};
use crate::mask::Mask;
use crate::search::Monitor;
use crate::semigroup::Semigroup;

/// The largest Frobenius number of a position that can be searched.
pub const MAX_FROBENIUS: u64 = 4000;

/// Why a position is not searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unplayable {
    /// The position is the natural numbers.
    #[error("1 has been named, so the game is over")]
    GameOver,
    /// The position has this Frobenius number, which is above [`MAX_FROBENIUS`].
    #[error("its Frobenius number is {0}, and the limit is {MAX_FROBENIUS}")]
    FrobeniusTooLarge(u64),
}

/// The winning moves of `position` in increasing order. A P-position has none.
///
/// Each call of `next` searches only as far as the next winner. The search counts the positions
/// that it solves in [`Budget::progress`]. Short memory only slows it. If the budget stops it,
/// that error is the last item.
pub fn winning_moves<'a>(
    position: &Semigroup,
    budget: &'a Budget,
) -> Result<WinningMoves<'a>, Unplayable> {
    Ok(WinningMoves {
        root: Some(Node::new(Root::new(position)?.0)),
        genus: position.genus() as u32,
        solver: None,
        budget,
    })
}

/// A position that can be searched.
#[doc(hidden)]
pub struct Root(pub(super) Position<Widest>);

#[doc(hidden)]
impl Root {
    pub fn new(position: &Semigroup) -> Result<Self, Unplayable> {
        let frobenius = position.frobenius().ok_or(Unplayable::GameOver)?;
        if frobenius > MAX_FROBENIUS {
            return Err(Unplayable::FrobeniusTooLarge(frobenius));
        }
        let mut gaps = [0; Widest::BITS as usize / 64];
        for gap in (1..=frobenius).filter(|&number| !position.contains(number)) {
            crate::bits::set::<u64>(&mut gaps, gap as usize);
        }
        Ok(Self(Position(Widest::from_words(|index| gaps[index]))))
    }
}

/// The iterator that [`winning_moves`] returns.
pub struct WinningMoves<'a> {
    /// Dropped when the search is stopped.
    root: Option<Node<Widest>>,
    genus: u32,
    solver: Option<Solver>,
    budget: &'a Budget,
}

impl WinningMoves<'_> {
    pub(crate) fn next_on(&mut self, cpu: impl Cpu) -> Result<Option<u64>, Stop> {
        let Some(mut root) = self.root.take() else { return Ok(None) };
        let solver = match &self.solver {
            Some(solver) => solver,
            None => self.solver.insert(Solver::new(self.budget)?),
        };
        let mut monitor = Monitor::new(self.budget, None);
        let winner =
            Search::new(solver, self.genus, &mut monitor)?.next_root_winner(cpu, &mut root)?;
        solver.report(&mut monitor)?;
        self.root = Some(root);
        Ok(winner.map(u64::from))
    }
}

impl Iterator for WinningMoves<'_> {
    type Item = Result<u64, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        with_best_cpu!(cpu => self.next_on(cpu)).transpose()
    }
}

impl FusedIterator for WinningMoves<'_> {}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cpu::Portable;
    use crate::testing::{Game, Plain, generators, known_rows, seeded};

    fn winners(position: &Semigroup) -> Vec<u32> {
        let budget = Budget::unlimited();
        winning_moves(position, &budget).unwrap().map(|winner| winner.unwrap() as u32).collect()
    }

    fn check(game: &mut Game, plain: &Plain) {
        let gaps: Vec<u64> = plain.gaps.iter().map(|&gap| gap.into()).collect();
        let position = Semigroup::from_gaps(&gaps).unwrap();
        assert_eq!(winners(&position), game.winners(plain), "{position}");
    }

    #[test]
    fn the_least_winners_are_the_published_ones() {
        for row in known_rows(include_str!("../../../tests/known/sylver_positions.csv")) {
            let budget = Budget::unlimited();
            let least = winning_moves(&row[0].parse().unwrap(), &budget).unwrap().next();
            assert_eq!(least.transpose(), Ok(row[2].parse().ok()), "{row:?}");
            assert_eq!(if least.is_some() { "N" } else { "P" }, row[1]);
        }
    }

    #[test]
    fn a_plain_search_agrees_on_every_small_position() {
        let mut game = Game::default();
        Plain::tree(12, u32::MAX)[1..].iter().flatten().for_each(|plain| check(&mut game, plain));
    }

    /// Thin games, whose Frobenius numbers start above 64, 128, 192, 256 and 512 and fall to 1.
    #[test]
    fn a_plain_search_agrees_in_every_mask_width() {
        let mut game = Game::default();
        let positions: [&[u32]; 7] = [
            &[9, 11],
            &[6, 9, 125],
            &[8, 10, 12, 14, 131],
            &[4, 6, 193],
            &[4, 10, 255],
            &[4, 6, 521],
            &[2, 601],
        ];
        positions.iter().for_each(|position| check(&mut game, &Plain::generated(position)));
    }

    #[test]
    fn the_portable_code_agrees() {
        for position in ["9,11", "6,9,125", "4,10,255"].map(|text| text.parse().unwrap()) {
            let budget = Budget::unlimited();
            let mut moves = winning_moves(&position, &budget).unwrap();
            let found = std::iter::from_fn(|| moves.next_on(Portable).unwrap());
            assert_eq!(found.map(|winner| winner as u32).collect::<Vec<_>>(), winners(&position));
        }
    }

    #[test]
    fn the_limit_on_the_frobenius_number_is_exact() {
        let (budget, parse) =
            (Budget::unlimited(), |text: &str| text.parse::<Semigroup>().unwrap());
        assert_eq!(parse("3,4001,4003").frobenius(), Some(MAX_FROBENIUS));
        let least = winning_moves(&parse("3,4001,4003"), &budget).unwrap().next();
        assert_eq!(least, Some(Ok(2)));
        assert_eq!(winners(&parse("2,4001")), [3]);
        let refusal = |text| winning_moves(&parse(text), &budget).err();
        assert_eq!(refusal("2,4003"), Some(Unplayable::FrobeniusTooLarge(4001)));
        assert_eq!(refusal("1,5"), Some(Unplayable::GameOver));
    }

    #[test]
    fn a_search_ends_with_the_reason_that_it_stopped() {
        let (position, budget) = ("16,19".parse().unwrap(), Budget::with_memory(10_000));
        let items: Vec<_> = winning_moves(&position, &budget).unwrap().collect();
        assert!(matches!(items[..], [Err(Stop::OutOfMemory { limit: 10_000, .. })]), "{items:?}");
        assert_eq!(budget.memory_used(), 0);
        let budget = Budget::unlimited();
        budget.cancel();
        let items: Vec<_> = winning_moves(&position, &budget).unwrap().collect();
        assert_eq!(items, [Err(Stop::Cancelled)]);
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_plain_search_agrees_on_random_positions(generators in generators(3..11, 12)) {
            let plain = Plain::generated(&generators);
            prop_assume!(plain.genus() <= 30);
            check(&mut Game::default(), &plain);
        }
    }
}
