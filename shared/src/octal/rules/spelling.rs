//! How games are written.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use super::code::{Code, Family, SPLITS};
use super::game::{Game, Rules};
use super::heaps::{read_heaps, read_size};
use super::table::Table;
use crate::ParseError;

const MAX_DIGITS: usize = 32;
const MAX_SUBTRACTED: u64 = 1_000_000;
const MAX_NUMBERS: usize = 10_000;
/// A message quotes no more of a table than this.
const QUOTED_CHARACTERS: usize = 200;
const POINTS: [char; 6] = ['.', ',', '·', '⋅', '∙', '•'];

/// Names as they read in lower case, with letters only.
const NAMES: [(&[&str], &str); 5] = [
    (&["dawson", "dawsonchess", "dawsonschess"], "0.137"),
    (&["kayles"], "0.77"),
    (&["dawsonkayles", "dawsonskayles"], "0.07"),
    (&["nim"], "0.[3]"),
    (&["grundy", "grundys", "grundygame", "grundysgame"], "4!.0"),
];

impl FromStr for Game {
    type Err = ParseError;

    fn from_str(input: &str) -> Result<Self, ParseError> {
        read_game(input.trim()).map_err(|cause| {
            let end = input.char_indices().nth(QUOTED_CHARACTERS);
            let quoted = end.map_or(input.into(), |(end, _)| format!("{}...", &input[..end]));
            let examples = "0.137, 4.7, 0.3F, 0.[3], subtract(1,3,4) or dawson";
            ParseError::new(&quoted, ["an octal game or another heap game", examples], cause)
        })
    }
}

fn read_game(text: &str) -> Result<Game, String> {
    let (word, rest) =
        text.split_at(text.find(|it: char| !it.is_alphabetic()).unwrap_or(text.len()));
    let code = match &*word.to_lowercase() {
        "rules" => return read_table(in_brackets(rest)?),
        "subtract" | "subtraction" => read_numbers(in_brackets(rest)?)?,
        "" => read_code(text)?,
        letter if letter.len() == 1 && rest.starts_with(POINTS) => read_code(text)?,
        _ => read_code(code_named(text)?)?,
    };
    Ok(Game(Rules::Code(code)))
}

fn code_named(text: &str) -> Result<&'static str, String> {
    let is_filler = |symbol: char| symbol.is_whitespace() || "'’‘ʼ`´-‐–_".contains(symbol);
    let name = text.replace(is_filler, "").to_lowercase();
    let known = NAMES.iter().find(|(names, _)| names.contains(&&*name)).map(|&(_, code)| code);
    known.ok_or_else(|| "the known names are dawson, kayles, dawsons-kayles, nim and grundy".into())
}

fn in_brackets(text: &str) -> Result<&str, String> {
    let inside = |(open, close)| text.trim().strip_prefix(open)?.strip_suffix(close);
    let inside = [("({", "})"), ("([", "])"), ("(", ")"), ("[", "]"), ("{", "}")]
        .into_iter()
        .find_map(inside);
    inside.ok_or_else(|| "a list in brackets must follow the word, and end the game".into())
}

fn read_numbers(list: &str) -> Result<Code, String> {
    let words = list.split([',', ';']).flat_map(str::split_whitespace);
    let numbers = words.map(read_size).collect::<Result<BTreeSet<u64>, _>>()?;
    if let Some(number) = numbers.iter().find(|number| !(1..=MAX_SUBTRACTED).contains(number)) {
        return Err(format!("a move must take from 1 to {MAX_SUBTRACTED} counters, not {number}"));
    }
    if !(1..=MAX_NUMBERS).contains(&numbers.len()) {
        return Err(format!(
            "the list must have 1 to {MAX_NUMBERS} numbers, not {}",
            numbers.len()
        ));
    }
    Ok(Code::subtraction(&numbers))
}

fn read_table(rows: &str) -> Result<Game, String> {
    let mut table = Table::default();
    for row in rows.split(';').filter(|row| !row.trim().is_empty()) {
        let (heap, options) = row.split_once(':').ok_or("a colon must follow each heap")?;
        let heap = read_size(heap.trim())?;
        table.add(heap, None).map_err(|error| error.to_string())?;
        for option in options.split(',').filter(|_| !options.trim().is_empty()) {
            table.add(heap, Some(read_heaps(option.trim())?)).map_err(|error| error.to_string())?;
        }
    }
    Game::try_from(table).map_err(|error| error.to_string())
}

fn read_code(text: &str) -> Result<Code, String> {
    let (before, after) = match text.split_once(POINTS) {
        Some(halves) => halves,
        None if ["4", "8", "4!"].contains(&text) => (text, ""),
        None => return Err(if text.is_empty() { "it is empty" } else { "it has no point" }.into()),
    };
    if before == "4!" && after.bytes().all(|digit| digit == b'0') {
        return Ok(Code::grundy());
    }
    if text.contains('!') {
        return Err("unequal splits are read only in 4!.0; give other such games by --rules".into());
    }
    let first = match read_digits(before).as_deref() {
        Ok([]) => 0,
        Ok(&[digit]) if digit & !SPLITS == 0 => digit,
        _ => {
            return Err(format!(
                "only 0 or 4, or 8 or C, may stand before the point, not {before:?}"
            ));
        }
    };
    if after.is_empty() && first == 0 {
        return Err("no digit follows the point".into());
    }
    let (after, block) = after.split_at(after.find(['[', '(']).unwrap_or(after.len()));
    let digits = [vec![first], read_digits(after)?].concat();
    let repeating = match in_brackets(block) {
        _ if block.is_empty() => Vec::new(),
        Ok(inside) if !inside.is_empty() => read_digits(inside)?,
        _ => return Err("the digits that repeat must stand in brackets, at the end".into()),
    };
    let code = Code::new(digits, repeating);
    if code.length as usize + code.repeating.len() > MAX_DIGITS {
        return Err(format!("at most {MAX_DIGITS} digits may follow the point"));
    }
    Ok(code)
}

fn read_digits(text: &str) -> Result<Vec<u8>, String> {
    let digit = |symbol: char| match symbol.to_digit(16) {
        Some(digit) => Ok(digit as u8),
        None => {
            Err(format!("{symbol:?} is not an octal digit (0 to 7) or a hexadecimal one (to F)"))
        }
    };
    text.chars().map(digit).collect()
}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match &self.0 {
            Rules::Code(code) => written(code),
            Rules::Table(tabled) => tabled.table.to_string(),
        })
    }
}

fn written(code: &Code) -> String {
    let digits = |from: u64, count: u64| -> String {
        (from..from + count).map(|taken| format!("{:X}", code.digit(taken))).collect()
    };
    match code.family {
        Family::Grundy => "grundy".into(),
        Family::Subtraction => {
            let numbers = Vec::from_iter(code.digits.iter().map(|(taken, _)| taken.to_string()));
            format!("subtract({})", numbers.join(","))
        }
        Family::Digits if code.is_finite() => {
            format!("{}.{}", digits(0, 1), digits(1, code.length.max(1)))
        }
        Family::Digits => {
            let block = digits(code.length + 1, code.repeating.len() as u64);
            format!("{}.{}[{block}]", digits(0, 1), digits(1, code.length))
        }
    }
}
