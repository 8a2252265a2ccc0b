//! Sums with checked parameters.

use std::ops::RangeInclusive;

use gamesweep_shared::cram::survey::SurveyedBoard;
use gamesweep_shared::cram::{Board, Sum};

use crate::cram::Valuation;

pub struct CramSums {
    /// Each once, as typed.
    pub(super) boards: Vec<Board>,
    pub(super) choice: Choice,
    /// The boards up to symmetry, in order.
    pub(super) surveys: Vec<SurveyedBoard>,
    pub(super) valuation: Valuation,
}

/// The sums of a sweep, over its list of boards.
pub enum Choice {
    Named(Vec<Sum>),
    /// Every multiset of so many boards.
    Every(RangeInclusive<usize>),
}
