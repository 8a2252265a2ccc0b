//! Why there is no answer.

use std::fmt;

use crate::budget::Stop;

/// Why a question was not answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error<Limit = String> {
    /// The budget was cancelled, or ran out of memory.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The question lies outside this limit. No budget would help.
    #[error("{0}")]
    Refused(Limit),
}

/// Text that names no game, position or value. The message quotes it, and gives the cause and an
/// example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    input: String,
    expected: &'static str,
    example: &'static str,
    pub(crate) cause: String,
    pub(crate) place: Option<usize>,
    pub(crate) stop: Option<Stop>,
}

impl ParseError {
    pub(crate) fn new(input: &str, [expected, example]: [&'static str; 2], cause: String) -> Self {
        Self { input: input.to_owned(), expected, example, cause, place: None, stop: None }
    }

    /// The number of characters before the fault, or 0 if the text is at fault as a whole.
    pub fn place(&self) -> usize {
        self.place.unwrap_or(0)
    }

    /// Set if the budget ended the reading. The text may then be sound.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Characters shown on each side of the fault.
        const REACH: usize = 36;
        let Self { input, expected, example, place, cause, .. } = self;
        let Some(place) = place else {
            return write!(
                formatter,
                "{input:?} is not {expected}: {cause}. For example: {example}"
            );
        };
        let skipped = place.saturating_sub(REACH);
        let mut rest = input.chars().skip(skipped).map(|c| if c.is_control() { ' ' } else { c });
        let shown: String = rest.by_ref().take(place - skipped + REACH).collect();
        let before = if skipped > 0 { "..." } else { "" };
        let after = if rest.next().is_some() { "..." } else { "" };
        let (shown, indent) = (format!("{before}{shown}{after}"), before.len() + place - skipped);
        writeln!(formatter, "\"{shown}\" is not {expected}: at character {}, {cause}", place + 1)?;
        write!(formatter, "  {shown}\n  {:indent$}^\nFor example: {example}", "")
    }
}

impl std::error::Error for ParseError {}
