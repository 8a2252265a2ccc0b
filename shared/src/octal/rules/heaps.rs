//! Positions, moves and outcomes, as people write them.

#![warn(missing_docs)]

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::octal::ParseError;

const MAX_HEAPS: u64 = 10_000_000;

/// A position: a multiset of heap sizes.
///
/// It is parsed from `3+5+13`, `3,5,13`, `3 5 13` or `[3,5,13]`, and displayed in the first form,
/// ascending. `24+3*29` has three heaps of 29. The empty position is `0`. Positions are ordered as the names of classes are: fewest
/// heaps first, then by their ascending sizes in dictionary order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Heaps(Vec<u64>);

impl Heaps {
    /// The sizes, ascending. None is zero.
    pub fn sizes(&self) -> &[u64] {
        &self.0
    }
}

impl FromIterator<u64> for Heaps {
    /// Heaps of no counters are left out.
    fn from_iter<I: IntoIterator<Item = u64>>(sizes: I) -> Self {
        let mut sizes: Vec<u64> = sizes.into_iter().filter(|&size| size > 0).collect();
        sizes.sort_unstable();
        Self(sizes)
    }
}

impl Ord for Heaps {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.0.len(), &self.0).cmp(&(other.0.len(), &other.0))
    }
}

impl PartialOrd for Heaps {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Heaps {
    type Err = ParseError;

    fn from_str(input: &str) -> Result<Self, ParseError> {
        read_heaps(input.trim()).map_err(|cause| {
            ParseError::new(input, ["a list of heaps", "3+5+13, or 0 for no heaps"], cause)
        })
    }
}

pub(super) fn read_heaps(text: &str) -> Result<Heaps, String> {
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let bracketed = [('[', ']'), ('(', ')'), ('{', '}')].into_iter().find_map(inside);
    let list = bracketed.unwrap_or(text);
    if list.trim().is_empty() {
        return bracketed.map(|_| Heaps::default()).ok_or_else(|| "it is empty".into());
    }
    if list.split(['+', ',']).any(|part| part.trim().is_empty()) {
        return Err("a size is missing beside a + or a comma".into());
    }
    let spaced = list.replace(['*', '×', '·'], " * ");
    let mut sizes = Vec::new();
    for part in spaced.split(['+', ',']) {
        let words = Vec::from_iter(part.split_whitespace());
        let mut rest = &words[..];
        while let Some((copies, size, later)) = match rest {
            [] => None,
            ["*", ..] | [_, "*"] => {
                return Err("a * needs a number on each side, as in 3*29".into());
            }
            [copies, "*", size, later @ ..] => Some((read_size(copies)?, size, later)),
            [size, later @ ..] => Some((1, size, later)),
        } {
            if copies.saturating_add(sizes.len() as u64) > MAX_HEAPS {
                return Err(format!("it has more heaps than the limit, {MAX_HEAPS}"));
            }
            sizes.extend(std::iter::repeat_n(read_size(size)?, copies as usize));
            rest = later;
        }
    }
    Ok(Heaps::from_iter(sizes))
}

pub(super) fn read_size(word: &str) -> Result<u64, String> {
    if !word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("{word:?} is not a whole number of counters"));
    }
    // Reading 1,000,000 as the heaps 1, 0 and 0 would answer another question without a word.
    if word.len() > 1 && word.starts_with('0') {
        return Err(format!("{word:?} starts with 0; write a size without separators"));
    }
    word.parse().map_err(|_| format!("{word} is above the largest size, {}", u64::MAX))
}

impl fmt::Display for Heaps {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: Vec<String> = self.0.iter().map(u64::to_string).collect();
        formatter.pad(&if sizes.is_empty() { "0".into() } else { sizes.join("+") })
    }
}

/// A move in one heap, displayed as `13->3+7`, or `2->0` if it leaves nothing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The size of the heap that is played in.
    pub heap: u64,
    /// What is left of it.
    pub leaves: Heaps,
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{}->{}", self.heap, self.leaves))
    }
}

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The previous player: whoever is to move loses.
    P,
    /// The next player.
    N,
}

impl Outcome {
    #[doc(hidden)]
    pub fn p_if(is_p: bool) -> Self {
        if is_p { Self::P } else { Self::N }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(if *self == Self::P { "P" } else { "N" })
    }
}
