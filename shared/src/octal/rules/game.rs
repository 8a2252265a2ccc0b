//! Octal codes: how they are written, and which moves they allow.

#![warn(missing_docs)]

use std::fmt;
use std::str::FromStr;

use crate::octal::ParseError;

const MAX_DIGITS: usize = 32;

/// Names as they read in lower case, with letters only.
const NAMES: [(&str, &[u8]); 6] = [
    ("dawson", &[0, 1, 3, 7]),
    ("dawsonchess", &[0, 1, 3, 7]),
    ("dawsonschess", &[0, 1, 3, 7]),
    ("kayles", &[0, 7, 7]),
    ("dawsonkayles", &[0, 0, 7]),
    ("dawsonskayles", &[0, 0, 7]),
];

/// The octal game `0.d1d2d3...`, or `4.d1d2d3...`, with at most 32 digits after the point.
///
/// A move takes k counters from one heap, if digit k allows what is left: bit 1 stands for
/// nothing, bit 2 for one heap, and bit 4 for two. A leading 4 allows a split that takes nothing.
///
/// It is parsed from a code (`0.137`, `.137`, `0·137`, `0,137`) or a name (`dawson`, `kayles`,
/// `dawsons-kayles`), and displayed as its code without trailing zeros.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    /// Indexed by the counters taken, so the digit before the point comes first.
    digits: Vec<u8>,
}

impl Game {
    /// The place of the last non-zero digit after the point.
    pub(crate) fn most_taken(&self) -> u64 {
        self.digits.len() as u64 - 1
    }

    fn takes(&self, bit: u8) -> impl Iterator<Item = u64> {
        (0..).zip(&self.digits).filter(move |(_, digit)| *digit & bit != 0).map(|(taken, _)| taken)
    }

    /// The fewest counters that a splitting move takes.
    pub(crate) fn cheapest_split(&self) -> Option<u64> {
        self.takes(4).next()
    }

    /// What the moves that do not split can leave of a heap, with 0 for nothing.
    pub(crate) fn remainders(&self, heap: u64) -> impl Iterator<Item = u64> {
        let nothing = self.takes(1).filter(move |&taken| taken == heap);
        let one_heap = self.takes(2).filter(move |&taken| taken < heap);
        nothing.chain(one_heap).map(move |taken| heap - taken)
    }

    /// The totals that a move can leave of a heap as two heaps, divided in any way.
    pub(crate) fn split_totals(&self, heap: u64) -> impl Iterator<Item = u64> {
        self.takes(4).filter(move |&taken| taken + 2 <= heap).map(move |taken| heap - taken)
    }

    pub(crate) fn has_move(&self, heap: u64) -> bool {
        self.options(heap).next().is_some()
    }

    /// Each option of a heap as its smaller and its larger heap, with 0 for none.
    pub(crate) fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 2]> {
        let splits = |total: u64| (1..=total / 2).map(move |smaller| [smaller, total - smaller]);
        self.remainders(heap).map(|left| [0, left]).chain(self.split_totals(heap).flat_map(splits))
    }
}

impl FromStr for Game {
    type Err = ParseError;

    fn from_str(input: &str) -> Result<Self, ParseError> {
        let text = input.trim();
        let is_name = text.starts_with(char::is_alphabetic);
        let digits = if is_name { digits_of_name(text) } else { digits_of_code(text) };
        digits.map(|digits| Self { digits }).map_err(|cause| {
            ParseError::new(input, ["an octal game", "0.137, 4.7 or dawson"], cause)
        })
    }
}

fn digits_of_name(text: &str) -> Result<Vec<u8>, String> {
    let is_filler = |symbol: char| symbol.is_whitespace() || "'’‘ʼ`´-‐–_".contains(symbol);
    let name = text.replace(is_filler, "").to_lowercase();
    let known = NAMES.iter().find(|(known, _)| *known == name);
    known
        .map(|(_, digits)| digits.to_vec())
        .ok_or_else(|| "the known names are dawson, kayles and dawsons-kayles".into())
}

fn digits_of_code(text: &str) -> Result<Vec<u8>, String> {
    let Some((before, after)) = text.split_once(['.', ',', '·', '⋅', '∙', '•']) else {
        return Err(if text.is_empty() { "it is empty" } else { "it has no point" }.into());
    };
    let mut digits = match before {
        "" | "0" => vec![0],
        "4" => vec![4],
        _ => return Err(format!("only 0 or 4 may stand before the point, not {before:?}")),
    };
    if after.is_empty() && before != "4" {
        return Err("no digit follows the point".into());
    }
    for symbol in after.chars() {
        let digit = symbol.to_digit(8);
        digits.push(digit.ok_or(format!("{symbol:?} is not an octal digit (0 to 7)"))? as u8);
    }
    while digits.len() > 1 && digits.last() == Some(&0) {
        digits.pop();
    }
    if digits.len() > MAX_DIGITS + 1 {
        return Err(format!("at most {MAX_DIGITS} digits may follow the point"));
    }
    Ok(digits)
}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let after: String = self.digits[1..].iter().map(u8::to_string).collect();
        formatter.pad(&format!("{}.{after:0<1}", self.digits[0]))
    }
}
