//! `--from FILE`: one item a line, or one column saved from a spreadsheet.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::failure::Failure;
use crate::say;

const MAX_BYTES: u64 = 16 << 20;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// The items that were typed, and then those of the file, if there is one.
pub fn gather<T, E: Display>(
    typed: &[String],
    file: Option<&Path>,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Vec<T>, Failure> {
    let typed = typed.iter().map(|text| parse(text).map_err(Failure::bad_input));
    let mut items = typed.collect::<Result<Vec<T>, _>>()?;
    items.extend(file.map(|path| read(path, &parse)).transpose()?.into_iter().flatten());
    Ok(items)
}

/// The items of a file, or of standard input if its name is `-`. There is at least one.
pub fn read<T, E: Display>(
    path: &Path,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Vec<T>, Failure> {
    let refuse = |cause: String| Failure::bad_input(format!("{}: {cause}", path.display()));
    let list = text_of(path).and_then(|text| items(&text, parse)).map_err(refuse)?;
    // A misspelt name at the top looks like a header, so none is passed over in silence.
    for (number, header) in list.headers {
        say!("gamesweep: {}: line {number}, {header:?}, is taken for a header", path.display());
    }
    Ok(list.items)
}

/// The lines that hold something, with their numbers, for a list whose items look like headers.
pub fn cells(path: &Path) -> Result<Vec<(usize, String)>, Failure> {
    let refuse = |cause: String| Failure::bad_input(format!("{}: {cause}", path.display()));
    let text = text_of(path).map_err(refuse)?;
    Ok((1..).zip(text.lines().map(cell)).filter(|(_, cell)| !cell.is_empty()).collect())
}

fn text_of(path: &Path) -> Result<String, String> {
    decode(&bytes_of(path).map_err(|error| format!("cannot read the list: {error}"))?)
}

fn bytes_of(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    if source.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other("it is over the limit of 16 MiB"));
    }
    Ok(bytes)
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("this is a workbook or an archive; save the column as CSV or text".into());
    }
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
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<List<T>, String> {
    let mut list = List { items: Vec::new(), headers: Vec::new() };
    let mut last_header = None;
    for (number, line) in (1..).zip(text.lines()) {
        let cell = cell(line);
        if cell.is_empty() {
            continue;
        }
        match parse(&cell) {
            Ok(item) => list.items.push(item),
            Err(error) if list.items.is_empty() && is_header(&cell) => {
                last_header = Some(format!("line {number}: {error}"));
                list.headers.push((number, cell));
            }
            Err(error) => {
                let has_columns = cell.contains(SEPARATORS) && !cell.contains(['{', '(']);
                let advice = if has_columns { ". The list must be a single column" } else { "" };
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
/// It is not read as CSV, because items such as `0,137` and `{0,*|1}` are typed without quotes.
fn cell(line: &str) -> String {
    let is_padding = |letter: char| letter.is_whitespace() || SEPARATORS.contains(&letter);
    let line = without_comment(line.trim_matches(is_padding)).trim_end_matches(is_padding);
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

/// Titles and column names begin with a word. `12x13` or `x4` is a mistake, and must be reported.
fn is_header(cell: &str) -> bool {
    let mut start = cell.trim_start_matches(['"', '(', '[']).chars().take(2);
    start.all(char::is_alphabetic) && !cell.contains(['|', '{'])
}

#[cfg(test)]
mod tests {
    use gamesweep_shared::cram::Sum;
    use gamesweep_shared::octal::Game;

    use super::*;

    fn list<T: std::str::FromStr<Err: Display> + Display>(bytes: &[u8]) -> Result<String, String> {
        let items = items(&decode(bytes)?, str::parse::<T>)?.items;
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
