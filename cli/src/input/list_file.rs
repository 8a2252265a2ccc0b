//! `--from FILE`: one item a line, or one column saved from a spreadsheet.

use std::cell::Cell;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::Args;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use gamesweep_census::MAX_LISTED_BOARDS;

use crate::failure::Failure;
use crate::files::{open_or_stdin, read_at_most};
use crate::input::list_header::{Spelling, is_header, is_spreadsheet_error, may_have_columns};
use crate::text::{elided, say};

const MAX_BYTES: usize = 16 << 20;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

#[derive(Args)]
pub struct ListFile {
    /// Read more from a file: one a line, or a column saved from a spreadsheet
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

impl ListFile {
    pub fn is_given(&self) -> bool {
        self.from.is_some()
    }

    /// The items that were typed, and then those of the file, if there is one.
    pub fn items<T, E: Display>(
        &self,
        typed: &[String],
        spelling: Spelling,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, Failure> {
        let typed = typed.iter().map(|text| parse(text).map_err(Failure::bad_input));
        let mut items = typed.collect::<Result<Vec<T>, _>>()?;
        if let Some(path) = &self.from {
            items.extend(read(path, spelling, &parse)?);
        }
        Ok(items)
    }

    /// As [`Self::items`], for ranges of boards. It stops at the one that passes the limit.
    pub fn boards<T: Display, E: Display>(
        &self,
        typed: &[String],
        range: impl Fn(&str) -> Result<Vec<T>, E>,
    ) -> Result<Vec<String>, Failure> {
        let count = Cell::new(0);
        let counted = |text: &str| {
            let boards = range(text).map_err(|error| error.to_string())?;
            count.update(|count| count + boards.len());
            match count.get() {
                ..=MAX_LISTED_BOARDS => Ok(Vec::from_iter(boards.iter().map(T::to_string))),
                _ => Err(format!(
                    "the list passes the limit of {MAX_LISTED_BOARDS} items at {text:?}"
                )),
            }
        };
        Ok(self.items(typed, Spelling::Symbols, counted)?.concat())
    }
}

/// The items of a file, or of standard input if its name is `-`. There is at least one.
pub fn read<T, E: Display>(
    path: &Path,
    spelling: Spelling,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Vec<T>, Failure> {
    let refuse = |cause: String| Failure::bad_input(format!("{}: {cause}", path.display()));
    let list = text_of(path).and_then(|text| items(&text, spelling, parse)).map_err(refuse)?;
    for (number, header) in list.headers {
        let header = elided(&header, 60);
        say!("gamesweep: {}: line {number}, {header:?}, is taken for a header", path.display());
    }
    Ok(list.items)
}

/// The lines that hold something, with their numbers, for a list whose items look like headers.
pub fn cells(path: &Path) -> Result<Vec<(usize, String)>, Failure> {
    let refuse = |cause: String| Failure::bad_input(format!("{}: {cause}", path.display()));
    text_of(path).and_then(|text| cells_in(&text).collect()).map_err(refuse)
}

fn cells_in(text: &str) -> impl Iterator<Item = Result<(usize, String), String>> {
    let cells = (1..).zip(text.lines().map(cell)).filter(|(_, cell)| !cell.is_empty());
    cells.map(|(number, cell)| match is_spreadsheet_error(&cell) {
        true => Err(format!(
            "line {number}: {cell:?} is a spreadsheet's error; format the column as text, and enter \
             that item again"
        )),
        false => Ok((number, cell)),
    })
}

pub fn text_of(path: &Path) -> Result<String, String> {
    match open_or_stdin(path).and_then(|file| read_at_most(file, MAX_BYTES + 1)) {
        Ok(bytes) if bytes.len() <= MAX_BYTES => decode(&bytes),
        Ok(_) => Err("cannot read the list: it is over the limit of 16 MiB".into()),
        Err(error) => Err(format!("cannot read the list: {error}")),
    }
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("this is a workbook or an archive; save the column as CSV or text".into());
    }
    // chardetng is no help here: it never answers UTF-16.
    let zeros = |start| bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
    let guess: &Encoding = match (zeros(0), zeros(1)) {
        (_, odd) if odd > bytes.len() / 4 => UTF_16LE,
        (even, _) if even > bytes.len() / 4 => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    // A byte order mark overrules the guess.
    let text = guess.decode(bytes).0;
    // DOS ends a file with control-Z, and joined files have marks in the middle.
    let text = text.trim_end_matches(['\x1a', '\0']).replace(['\u{feff}', '\u{200b}'], "");
    if text.contains('\0') {
        return Err("this is not text; save the list as CSV or text, one item a line".into());
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

struct List<T> {
    items: Vec<T>,
    /// With their line numbers.
    headers: Vec<(usize, String)>,
}

fn items<T, E: Display>(
    text: &str,
    spelling: Spelling,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<List<T>, String> {
    let mut list = List { items: Vec::new(), headers: Vec::new() };
    let (mut last_header, lines) = (None, Vec::from_iter(text.lines()));
    for line in cells_in(text) {
        let (number, cell) = line?;
        match parse(&cell) {
            Ok(_)
                if matches!(spelling, Spelling::Numbers)
                    && may_have_columns(
                        lines[number - 1],
                        list.headers.last().map(|it| lines[it.0 - 1]),
                    ) =>
            {
                return Err(format!(
                    "line {number}: {:?} may be one position or several columns. Give the file a \
                     single column, with one kind of sign between the numbers",
                    elided(&cell, 60)
                ));
            }
            Ok(item) => list.items.push(item),
            Err(error)
                if list.items.is_empty() && is_header(&cell, spelling, |it| parse(it).is_ok()) =>
            {
                last_header = Some(format!("line {number}: {error}"));
                list.headers.push((number, cell));
            }
            Err(error) => {
                let has_columns = cell.contains(SEPARATORS) && !cell.contains(['{', '(']);
                let advice = match list.items.is_empty() && cell.starts_with(char::is_alphabetic) {
                    _ if has_columns => ". The list must be a single column",
                    true => ". If the line is a title, put # before it",
                    false => "",
                };
                return Err(format!("line {number}: {error}{advice}"));
            }
        }
    }
    if list.items.is_empty() {
        return Err(last_header.unwrap_or("the list is empty; write one item a line".into()));
    }
    Ok(list)
}

/// A line without its comment, its empty columns and its quotes.
///
/// The `csv` crate would split `0,137` and `{0,*|1}`, which people type without quotes.
pub fn cell(line: &str) -> String {
    let is_padding = |letter: char| letter.is_whitespace() || SEPARATORS.contains(&letter);
    let line = line.trim_matches(is_padding);
    if is_spreadsheet_error(line) {
        return line.into();
    }
    let line = without_comment(line).trim_end_matches(is_padding);
    // Spreadsheets write ="0.10" or '0.10 to keep a cell from becoming a number.
    let line = line.strip_prefix('=').filter(|rest| rest.starts_with('"')).unwrap_or(line);
    for (open, close) in [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')] {
        if let Some(inside) = line.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)) {
            let inside = inside.replace("\"\"", "\"");
            if open != '"' || !inside.contains('"') || inside.starts_with(['=', '"', '#']) {
                return cell(&inside);
            }
        }
    }
    line.strip_prefix('\'').unwrap_or(line).to_owned()
}

/// `#` is also a taken cell of a grid, such as `#..|...` or `... | ###`.
fn without_comment(line: &str) -> &str {
    let starts_comment = |&(at, _): &(usize, &str)| {
        let (before, after) = (&line[..at], line[at..].trim_start_matches('#'));
        let starts_word = before.is_empty() || before.ends_with(char::is_whitespace);
        let is_in_grid = before.trim_end().ends_with(['|', '+'])
            || after.starts_with(['.', '…', '+'])
            || after.trim_start().starts_with('|');
        starts_word && !is_in_grid && before.matches('"').count() % 2 == 0
    };
    line.match_indices('#').find(starts_comment).map_or(line, |(at, _)| &line[..at])
}

#[cfg(test)]
mod tests {
    use gamesweep_shared::cram::Sum;
    use gamesweep_shared::octal::Game;

    use super::*;
    use crate::input::list_header::GAMES;

    fn list<T: std::str::FromStr<Err: Display> + Display>(bytes: &[u8]) -> Result<String, String> {
        let has_names = "kayles".parse::<T>().is_ok();
        let spelling = if has_names { GAMES } else { Spelling::Symbols };
        let items = items(&decode(bytes)?, spelling, str::parse::<T>)?.items;
        Ok(items.iter().map(T::to_string).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn a_list_from_a_spreadsheet_is_the_clean_list() {
        let saved = "Board\r\n\"3×4\"\r\n\r\n#..|...\r\n";
        let units = |text: &str| text.encode_utf16().collect::<Vec<_>>().into_iter();
        let marked = format!("\u{feff}{saved}");
        let files: [Vec<u8>; 9] = [
            b"3x4\n#..|...".to_vec(),
            marked.clone().into(),
            units(&marked).flat_map(u16::to_le_bytes).collect(),
            units(&marked).flat_map(u16::to_be_bytes).collect(),
            units(saved).flat_map(u16::to_le_bytes).collect(),
            b"3\xd74\r#..|\x85\r\x1a".to_vec(),
            b"sep=;\nMy boards;;\n;;\n;board;\n;3x4;\n;\"#..|...\";\n".to_vec(),
            b"# boards\n####\n#3x5\n3 x 4  # the first\n\"# a, b\"\n#.. | ... # a grid\n".to_vec(),
            b"\"=\"\"3x4\"\"\"\n'#..|...\n".to_vec(),
        ];
        for file in files {
            assert_eq!(list::<Sum>(&file).as_deref(), Ok("3x4 #..|..."), "{file:?}");
        }
        assert_eq!(list::<Sum>(b"## | ..\n.. | ##").as_deref(), Ok("##|.. ..|##"));
        let games = list::<Game>(b"game\n0,137\n\"0,77\"\nDawson's chess\n");
        assert_eq!(games.as_deref(), Ok("0.137 0.77 0.137"));
    }

    #[test]
    fn only_what_cannot_be_a_misspelt_item_is_a_header() {
        for header in
            ["Game", "octal_code", "Column1", "sep=;\nMy games;;", "What to try next", "#TODO"]
        {
            assert_eq!(list::<Game>(format!("{header}\n0.07").as_bytes()).as_deref(), Ok("0.07"));
        }
        for item in ["kayels", "dawsn", "Dawsn's chess game", "treblecross", "game 0.77", "O.77"] {
            let message = list::<Game>(format!("games\n{item}\n0.07").as_bytes()).unwrap_err();
            assert!(message.starts_with("line 2: "), "{message}");
        }
        for error in ["#NAME?", "\"#N/A\";", "#DIV/0!", "#¡VALOR!", "#NV", "Err:502"] {
            let message = list::<Sum>(format!("{error}\n3x4").as_bytes()).unwrap_err();
            assert!(
                message.starts_with("line 1: ") && message.contains("spreadsheet"),
                "{message}"
            );
        }
    }

    #[test]
    fn a_bad_line_is_named_by_its_number() {
        for (file, cause) in [
            (&b"board\n\n3x4\nthree\n"[..], "line 4: \"three\""),
            (b"12x13\n3x4\n", "line 1: \"12x13\""),
            (b"x4\n3x4\n", "line 1: \"x4\""),
            (b"3x4\n#..|..\n", "ragged"),
            (b"board,value\n3x4,1\n", "single column"),
            (b"# nothing\n", "empty"),
            (b"three\n", "line 1: \"three\""),
            (b"PK\x03\x04", "workbook"),
        ] {
            let message = list::<Sum>(file).unwrap_err();
            assert!(message.contains(cause), "{message}");
        }
    }
}
