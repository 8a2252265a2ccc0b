//! Messages for the user, and keeping them short.

/// Writes a line to standard error, and carries on if that is closed.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write;
        let _ = std::io::stderr().write_all((format!($($text)*) + "\n").as_bytes());
    }};
}
pub(crate) use say;

/// At most `limit` characters, the last of which says if there were more.
pub fn elided(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit.saturating_sub(1)).chain(['…']).collect(),
        None => text.into(),
    }
}

/// A line of a message that is longer than this quotes somebody's input at length.
const LINE_CHARACTERS: usize = 400;
const QUOTED_CHARACTERS: usize = 60;

/// The line, with no more than the start of each long quotation.
pub fn abridged(line: &str) -> String {
    if line.chars().nth(LINE_CHARACTERS).is_none() {
        return line.into();
    }
    let shorten = |(place, part): (usize, &str)| match place % 2 {
        0 => part.to_owned(),
        _ => elided(part, QUOTED_CHARACTERS),
    };
    let line = Vec::from_iter(line.split('"').enumerate().map(shorten)).join("\"");
    // The cause may stand before or after text that has no quotation marks.
    let letters = Vec::from_iter(line.chars());
    match letters.len().checked_sub(LINE_CHARACTERS / 2) {
        Some(end) if end > LINE_CHARACTERS => {
            letters[..LINE_CHARACTERS / 2].iter().chain(&['…']).chain(&letters[end..]).collect()
        }
        _ => line,
    }
}
