//! The two conventions of play.

/// Who wins when no move is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Play {
    /// Whoever moved last. The value is the nimber.
    Normal,
    /// Whoever cannot move. The value is the mex of the options' values, and 1 if there are none.
    Misere,
}
