//! Semigroups as people type them.

use std::str::FromStr;

use super::apery::{MAX_MULTIPLICITY, MAX_NUMBER, NotASemigroup, Semigroup};

/// The most numbers that ranges may bring a list to.
const MAX_LISTED: u64 = MAX_MULTIPLICITY;

const BRACKETS: [(char, char); 7] = [
    ('<', '>'),
    ('{', '}'),
    ('[', ']'),
    ('(', ')'),
    ('⟨', '⟩'),
    ('\u{2329}', '\u{232a}'),
    ('\u{3008}', '\u{3009}'),
];

/// Text that names no [`Semigroup`]. It displays the text, the cause and a good example.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot take {text:?} as {wanted}: {cause}. For example: {example}")]
pub struct ParseSemigroupError {
    text: String,
    wanted: &'static str,
    cause: Cause,
    example: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("{0:?} is not a positive whole number")]
    NotANumber(String),
    #[error("{0} is too large: the limit is {MAX_NUMBER}")]
    TooLarge(String),
    #[error("{0} starts with 0; write numbers without thousands separators")]
    LeadingZero(String),
    #[error("the bracket {0} is not closed")]
    OpenBracket(char),
    #[error("a range needs a number on each side of its two dots, as in 6..11")]
    OpenRange,
    #[error("the range {0}..{1} runs backwards")]
    Backwards(u64, u64),
    #[error("the range {0}..{1} makes the list longer than the limit, {MAX_LISTED} numbers")]
    TooLong(u64, u64),
    #[error("GAP reads this as a range in steps of {0}; list its numbers, or drop the brackets")]
    Steps(u64),
    #[error(transparent)]
    NotASemigroup(#[from] NotASemigroup),
}

impl FromStr for Semigroup {
    type Err = ParseSemigroupError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || Ok(Self::from_generators(&numbers(text)?)?);
        let (wanted, example) = ("the generators of a numerical semigroup", "5,7");
        read().map_err(|cause| ParseSemigroupError { text: text.into(), wanted, cause, example })
    }
}

impl Semigroup {
    /// Reads a list of gaps, such as `1,2,4`, spelled as generators are.
    pub fn parse_gaps(text: &str) -> Result<Self, ParseSemigroupError> {
        let read = || Ok(Self::from_gaps(&numbers(text)?)?);
        let (wanted, example) = ("the gaps of a numerical semigroup", "1,2,4");
        read().map_err(|cause| ParseSemigroupError { text: text.into(), wanted, cause, example })
    }
}

fn numbers(text: &str) -> Result<Vec<u64>, Cause> {
    let mut list = text.trim();
    if let Some(&(open, close)) = BRACKETS.iter().find(|(open, _)| list.starts_with(*open)) {
        list = list[open.len_utf8()..].strip_suffix(close).ok_or(Cause::OpenBracket(open))?;
    }
    let spaced = list.replace("..", " .. ").replace(',', " , ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    if let [first, ",", second, "..", _] = words[..]
        && text.trim().starts_with('[')
        && first != "0"
        && let step @ 2.. = number(second)?.saturating_sub(number(first)?)
    {
        return Err(Cause::Steps(step));
    }
    let (mut numbers, mut rest) = (Vec::new(), &words[..]);
    loop {
        rest = match rest {
            [] => return Ok(numbers),
            [",", rest @ ..] => rest,
            ["..", ..] | [_, ".."] | [_, "..", ",", ..] => return Err(Cause::OpenRange),
            [first, "..", last, rest @ ..] => {
                let (first, last) = (number(first)?, number(last)?);
                let length = last.checked_sub(first).ok_or(Cause::Backwards(first, last))?;
                if length.saturating_add(numbers.len() as u64) >= MAX_LISTED {
                    return Err(Cause::TooLong(first, last));
                }
                numbers.extend(first..=last);
                rest
            }
            [word, rest @ ..] => {
                numbers.push(number(word)?);
                rest
            }
        };
    }
}

fn number(word: &str) -> Result<u64, Cause> {
    if !word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Cause::NotANumber(word.into()));
    }
    // Or `7,1,000,003` would quietly be another position.
    if word.len() > 1 && word.starts_with('0') {
        return Err(Cause::LeadingZero(word.into()));
    }
    word.parse().map_err(|_| Cause::TooLarge(word.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_semigroup() {
        let spellings =
            ["5,7", "5 7", "{5,7}", "<5, 7>", "⟨5,7⟩", " [7 ,5] ", "7,12,5,5,1000000", "5,\u{a0}7"];
        for text in spellings {
            assert_eq!(text.parse::<Semigroup>().unwrap().to_string(), "<5,7>", "{text}");
        }
        for text in
            ["6..11", "[ 6 .. 11 ]", "[6,7..11]", "<0, 6..8, 9 ..11>", "[ 0, 6 .. 9, 10 11 ]"]
        {
            assert_eq!(text.parse::<Semigroup>().unwrap().to_string(), "<6,7,8,9,10,11>", "{text}");
        }
        assert_eq!(Semigroup::parse_gaps("{4, 1, 2}").unwrap().to_string(), "<3,5,7>");
    }

    #[test]
    fn a_refusal_quotes_the_text_and_names_the_cause() {
        let cases = [
            ("4,6", "gcd of the generators is 2"),
            ("7", "gcd of the generators is 7"),
            ("0", "no generators"),
            ("6..", "a number on each side"),
            ("6,..,9", "a number on each side"),
            ("6,7,...,9", "a number on each side"),
            ("9..6", "runs backwards"),
            ("[ 5, 7 .. 11 ]", "in steps of 2"),
            ("2..18446744073709551615", "longer than the limit"),
            ("100000..200000", "times the 100001 generators"),
            ("", "no generators"),
            ("<>", "no generators"),
            ("<5,7", "bracket < is not closed"),
            ("5,-7", "\"-7\" is not a positive whole number"),
            ("5.7", "\"5.7\" is not a positive whole number"),
            ("7,2,000,003", "thousands separators"),
            ("1000003,1000033", "is 1000003, and the limit is 1000000"),
            ("3,1000000000001", "1000000000001 is too large"),
            ("3,99999999999999999999999", "99999999999999999999999 is too large"),
        ];
        for (text, cause) in cases {
            let message = text.parse::<Semigroup>().unwrap_err().to_string();
            assert!(message.contains(&format!("{text:?}")) && message.contains(cause), "{message}");
            assert!(message.ends_with("For example: 5,7"));
        }
        let message = Semigroup::parse_gaps("1,4").unwrap_err().to_string();
        assert!(message.contains("2 and 2 are not gaps, so their sum 4"), "{message}");
    }
}
