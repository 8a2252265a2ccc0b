//! Upper bounds on a thermograph, at sixteen temperatures and in fixed point.
//!
//! They are as the *owner* sees them: the player whose dominoes lie along the lines of a packed set.

use std::array::from_fn;

use crate::partizan::{Dyadic, Side, Thermograph};

/// In units of 2^-[`PLACES`] of a move. No position of 64 cells is worth more than 32 moves.
pub type Score = i16;
pub const PLACES: u32 = 6;
/// Beyond every score, and small enough that three can be added.
pub const INFINITE: Score = 10_000;

/// A score at each of the temperatures 0, 1/8, ... 15/8.
type Wall = [Score; 16];

fn temperature(index: usize) -> Score {
    (index as Score) << (PLACES - 3)
}

#[derive(Clone, Copy)]
pub struct Walls {
    /// The cooled stop if the owner starts, and if the opponent does.
    first: Wall,
    second: Wall,
    pub mean: Score,
}

/// The walls that a set's options allow it.
pub struct Scaffolds {
    /// The owner's best move and the opponent's, before tax.
    own: Wall,
    opposing: Wall,
}

pub fn mean(thermograph: &Thermograph) -> Score {
    (-thermograph.mean()).ceiling(PLACES) as Score
}

impl Walls {
    pub const ZERO: Self = Self { first: [0; 16], second: [0; 16], mean: 0 };
    pub const UNKNOWN: Self =
        Self { first: [INFINITE; 16], second: [INFINITE; 16], mean: INFINITE };

    /// Of a position whose owner is Right. All is rounded up.
    pub fn of(thermograph: &Thermograph) -> Self {
        let wall = |side| {
            let stop = |index| thermograph.stop(side, Dyadic::new(index as i64, 3));
            from_fn(|index| (-stop(index)).ceiling(PLACES) as Score)
        };
        Self { first: wall(Side::Right), second: wall(Side::Left), mean: mean(thermograph) }
    }

    /// Cooling respects sums, and the opponent may always answer in the same component.
    #[inline]
    pub fn plus(&self, other: &Self) -> Self {
        let (first, second) = (self.first, self.second);
        Self {
            first: from_fn(|it| first[it] + other.first[it]),
            second: from_fn(|it| (first[it] + other.second[it]).min(second[it] + other.first[it])),
            mean: self.mean + other.mean,
        }
    }

    /// Takes in other bounds on the same position, which hold for a sum no hotter than `hottest`.
    #[inline]
    pub fn tighten(&mut self, other: &Self, hottest: Score) {
        let cone = |it| other.mean + (hottest - temperature(it)).max(0);
        self.first = from_fn(|it| self.first[it].min(other.first[it]).min(cone(it)));
        self.second = from_fn(|it| self.second[it].min(other.second[it]).min(other.mean));
        self.mean = self.mean.min(other.mean);
    }

    /// The order in which the opponent should try moves: the least first.
    pub fn danger(&self) -> Score {
        self.mean + self.first[6]
    }
}

impl Scaffolds {
    pub const NO_MOVES: Self = Self { own: [-INFINITE; 16], opposing: [INFINITE; 16] };

    #[inline]
    pub fn is_raised_by(&self, option: &Walls) -> bool {
        (0..16).fold(false, |is_raised, it| is_raised | (option.second[it] > self.own[it]))
    }

    /// Every move of the owner must be added, or not raise the scaffold.
    #[inline]
    pub fn add_own(&mut self, option: &Walls) {
        self.own = from_fn(|it| self.own[it].max(option.second[it]));
    }

    /// Any moves of the opponent may be left out.
    #[inline]
    pub fn add_opposing(&mut self, option: &Walls) {
        self.opposing = from_fn(|it| self.opposing[it].min(option.first[it]));
    }

    /// Below its temperature a position's walls are its scaffolds, and above it the mast lies
    /// between them. So the owner's wall is at most the greater scaffold, there and at every higher
    /// temperature, and the opponent's wall is at most the opponent's scaffold.
    pub fn tighten(&self, walls: &mut Walls) {
        let mut least = INFINITE;
        for it in 0..16 {
            let (own, opposing) =
                (self.own[it] - temperature(it), self.opposing[it] + temperature(it));
            least = least.min(own.max(opposing)).min(walls.first[it]);
            (walls.first[it], walls.second[it]) = (least, walls.second[it].min(opposing));
        }
        walls.mean = walls.mean.min(least);
        walls.second = walls.second.map(|score| score.min(walls.mean));
    }
}
