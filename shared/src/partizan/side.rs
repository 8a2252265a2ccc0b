//! The two players.

use std::fmt;
use std::ops::{Index, IndexMut};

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
