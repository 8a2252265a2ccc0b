//! The two players, and forms that need not be canonical.

use std::fmt;
use std::ops::{Index, IndexMut};

use super::Value;
use super::values::Options;

/// A player, and that player's side of a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Prefers greater values.
    Left,
    /// Prefers lesser values.
    Right,
}

impl Side {
    /// Left, then Right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The opponent.
    pub fn other(self) -> Self {
        self.orient(Self::Right, Self::Left).0
    }

    pub(crate) fn sign(self) -> i64 {
        self.orient(1, -1).0
    }

    /// A pair as it is for Left, and exchanged for Right.
    #[inline]
    pub(crate) fn orient<T>(self, one: T, other: T) -> (T, T) {
        match self {
            Self::Left => (one, other),
            Self::Right => (other, one),
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    #[inline]
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// {L | R} for two sets of values. Two forms are `==` if they list the same options in one order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Form {
    pub(super) sides: [Options; 2],
}

impl Form {
    /// An option that is repeated on a side counts once.
    pub fn new(left: &[Value], right: &[Value]) -> Self {
        let distinct = |options: &[Value]| {
            if options.len() <= 32 {
                let is_first =
                    |&(place, option): &(usize, &Value)| !options[..place].contains(option);
                return options.iter().enumerate().filter(is_first).map(|(_, &it)| it).collect();
            }
            let mut seen = std::collections::HashSet::new();
            options.iter().copied().filter(|&option| seen.insert(option)).collect()
        };
        Self { sides: [distinct(left), distinct(right)] }
    }

    /// The options of one side.
    pub fn options(&self, side: Side) -> &[Value] {
        &self.sides[side]
    }

    /// The number of options on both sides together.
    pub fn width(&self) -> usize {
        self.sides[0].len() + self.sides[1].len()
    }
}
