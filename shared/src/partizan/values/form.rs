//! Values as ids, and forms that need not be canonical.

use smallvec::SmallVec;

use crate::partizan::Side;

/// A game value: the id of a canonical form in one [`Values`](crate::partizan::Values). Equal games have equal ids.
///
/// An id means nothing to another store, whose methods may panic on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(crate) u32);

impl Value {
    /// The game with no options, in every store.
    pub const ZERO: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The options on one side of a form.
pub type Options = SmallVec<[Value; 12]>;

/// {L | R} for two sets of values. Two forms are `==` if they list the same options in one order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Form {
    pub(crate) sides: [Options; 2],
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
