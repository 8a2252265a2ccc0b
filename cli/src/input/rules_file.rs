//! `--rules FILE`: a heap game as a table, with a row for each option.

use std::path::{Path, PathBuf};

use clap::Args;
use csv::{ReaderBuilder, StringRecord};
use gamesweep_shared::octal::rules::Table;
use gamesweep_shared::octal::{Game, Heaps};

use crate::failure::Failure;
use crate::input::list_file::{cell, text_of};
use crate::input::list_header::is_spreadsheet_error;
use crate::text::{elided, say};

const SEPARATORS: [u8; 5] = *b",;\t| ";
/// The table starts within so many lines.
const TITLE_LINES: usize = 1000;
const EXAMPLE: &str = "Write the header heap,option and a row for each option, such as 7,2+3";

#[derive(Args)]
pub struct RulesFile {
    /// Take a game from a CSV file with the columns heap and option, such as 7,2+3
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

impl RulesFile {
    pub fn game(&self) -> Result<Option<Game>, Failure> {
        self.rules.as_deref().map(read).transpose()
    }

    /// The game of the file, or else of the first word, and the words that are left.
    pub fn game_before(
        &self,
        words: impl IntoIterator<Item = String>,
    ) -> Result<(Game, Vec<String>), Failure> {
        let mut words = words.into_iter();
        let game = match self.game()? {
            Some(game) => game,
            None => words.next().unwrap_or_default().parse().map_err(Failure::bad_input)?,
        };
        Ok((game, words.collect()))
    }
}

fn read(path: &Path) -> Result<Game, Failure> {
    let refuse = |cause: String| Failure::bad_input(format!("{}: {cause}", path.display()));
    let tell = |number, title: &str| {
        say!(
            "gamesweep: {}: line {number}, {:?}, is taken for a title",
            path.display(),
            elided(title, 60)
        );
    };
    text_of(path).and_then(|text| game_in(&text, tell)).map_err(refuse)
}

/// Where the two columns are.
struct Layout {
    separator: u8,
    heap: usize,
    option: usize,
    /// A cell past these belongs to no column.
    width: usize,
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

fn cells(record: &StringRecord, separator: u8) -> Vec<String> {
    record.iter().map(cell).filter(|cell| separator != b' ' || !cell.is_empty()).collect()
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches(['"', ' ']);
    let first = line.split([',', ';', '\t', '|', ' ', '"']).next().unwrap_or_default();
    line.starts_with("```") || line.starts_with('#') && !is_spreadsheet_error(first)
}

impl Layout {
    fn of_header(cells: &[String], separator: u8) -> Option<Self> {
        let column = |names: &[&str]| {
            let word =
                |cell: &String| cell.to_lowercase().replace(|it: char| !it.is_alphabetic(), "");
            cells.iter().position(|cell| names.contains(&word(cell).trim_end_matches('s')))
        };
        let (heap, option) = (column(&["heap", "heapsize"])?, column(&["option"])?);
        Some(Self {
            separator,
            heap,
            option,
            width: cells.iter().rposition(|it| !it.is_empty())? + 1,
        })
    }

    /// Without a header, the heap comes first.
    fn of_row(cells: &[String], separator: u8) -> Option<Self> {
        let heap = cells.iter().position(|cell| !cell.is_empty())?;
        let is_row = size(&cells[heap]).is_ok() && option(cells.get(heap + 1)?, 0).is_ok();
        is_row.then_some(Self { separator, heap, option: heap + 1, width: heap + 2 })
    }

    /// If the line starts the table. A title may have the two words, but no others beside them.
    fn of_line(line: &str) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let cells = cells(&reader(line, separator).records().next()?.ok()?, separator);
            let header = Self::of_header(&cells, separator)
                .filter(|_| separator != b' ' || cells.len() == 2);
            header.or_else(|| Self::of_row(&cells, separator))
        })
    }

    fn add(&self, cells: &[String], table: &mut Table) -> Result<(), String> {
        if cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err(
                "the row has more cells than the table has columns. Give each option a row, \
                        and join its heaps with +"
                    .into(),
            );
        }
        let [heap, left] =
            [self.heap, self.option].map(|it| cells.get(it).map_or("", String::as_str));
        let heap = size(heap)?;
        table.add(heap, option(left, heap)?).map_err(|error| error.to_string())
    }
}

/// Spreadsheets and data frames write 7 as 7.0 or 7E+00. But 7.000 may be seven thousand.
fn size(cell: &str) -> Result<u64, String> {
    let is_three_digits = |end: &str| end.len() == 3 && end.parse::<u16>().is_ok();
    let may_be_thousands = cell.rsplit_once(['.', ',']).is_some_and(|it| is_three_digits(it.1));
    let number = cell.replace(',', ".").parse::<f64>().ok().filter(|_| !may_be_thousands);
    let whole = number.filter(|&number| number == number as u64 as f64).map(|number| number as u64);
    whole.ok_or_else(|| format!("the heap {cell:?} is not a whole number, without separators"))
}

/// `None` says that the heap has no move.
fn option(cell: &str, heap: u64) -> Result<Option<Heaps>, String> {
    if cell.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    if cell.is_empty() {
        return Err("the option is empty. Write 0 if the move leaves nothing, or none if the heap has no move".into());
    }
    if let Some((thousands, units)) = cell.split_once([',', ' ', '\u{a0}', '\u{202f}'])
        && units.len() == 3
        && format!("{thousands}{units}").parse().is_ok_and(|joined: u64| joined < heap)
    {
        return Err(format!(
            "{cell:?} may be one heap or two. Write {thousands}{units} or {thousands}+{units}"
        ));
    }
    if let Ok(size) = size(cell) {
        return Ok(Some(Heaps::from_iter([size])));
    }
    // Python writes a tuple of one as (3,).
    let cell = cell.replace(",)", ")");
    cell.parse().map(Some).map_err(|error: gamesweep_shared::ParseError| error.to_string())
}

/// `tell` gets each line above the table, with its number.
fn game_in(text: &str, tell: impl Fn(usize, &str)) -> Result<Game, String> {
    // A quote in a comment would swallow the lines after it.
    let mut lines =
        Vec::from_iter(text.lines().map(|line| if is_comment(line) { "" } else { line }));
    let start = |(place, line): (usize, &&str)| Some((place, Layout::of_line(line)?));
    let Some((first, layout)) = lines.iter().enumerate().take(TITLE_LINES).find_map(start) else {
        return Err(format!("there is no table of rules in it. {EXAMPLE}"));
    };
    for (number, title) in (1..).zip(lines.drain(..first).map(cell)) {
        if title.starts_with(|it: char| it.is_ascii_digit()) && !title.contains(char::is_alphabetic)
        {
            return Err(format!("line {number}: {title:?} is not a heap and an option. {EXAMPLE}"));
        } else if !title.is_empty() && !title.starts_with("sep=") {
            tell(number, &title);
        }
    }
    let (rows, mut record, mut table) =
        (lines.join("\n") + "\n", StringRecord::new(), Table::default());
    let mut reader = reader(&rows, layout.separator);
    while reader.read_record(&mut record).map_err(|error| error.to_string())? {
        let cells = cells(&record, layout.separator);
        // Files that were joined repeat their header.
        let is_header = |it: Layout| (it.heap, it.option) == (layout.heap, layout.option);
        if cells.iter().all(String::is_empty)
            || Layout::of_header(&cells, layout.separator).is_some_and(is_header)
        {
            continue;
        }
        let number = first as u64 + reader.position().line() - 1;
        layout.add(&cells, &mut table).map_err(|cause| format!("line {number}: {cause}"))?;
    }
    Game::try_from(table).map_err(|error| format!("{error}. {EXAMPLE}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        game_in(text, |_, _| ()).map(|game| game.to_string())
    }

    #[test]
    fn a_table_as_people_save_it_is_the_clean_table() {
        for text in [
            "heap,option\n1,0\n2,1\n5,1+3\n5,4\n",
            "1,0\n5,4\n2E+00,1.0e0\n5,3+1\n5,4",
            "sep=;\nThe options of each heap;\n;\nOption;Heap\n0;1\n1,0;2\n1 + 3;5\n4;5,0\n;\n",
            ",heap,option,note\n0,1.0,0,\"two\nlines\"\n1,2.0,1,\n2,5.0,\"(1, 3)\",\n3,5.0,\"(4,)\",\n",
            "# Bob's \"game\nHeap size\tOptions\n1\t[]\n\n2\t1 # easy\nheaps\toptions\n5\t1,3\n5\t4\n",
            "heap  option\n1     0\n2     1\n3     none\n5     1+3\n5     4\n",
            "\"heap\", \"option\"\n\"1\", \"0\"\n2,'1\n5,=\"1+3\"\n5,4,,\n",
        ] {
            assert_eq!(read(text).as_deref(), Ok("rules(1:0;2:1;5:4,1+3)"), "{text}");
        }
        assert_eq!(read("heap,option\n1,0\n4,none").as_deref(), Ok("rules(1:0;4:)"));
    }

    #[test]
    fn a_bad_row_is_named_by_its_line() {
        for (text, cause) in [
            (
                "title\nheap,option\n1,0\n\n3,3\n4,0",
                "line 5: the option 3 has a heap that is not smaller",
            ),
            ("heap,option\n7,2,3", "line 2: the row has more cells"),
            ("heap,option\n7,", "line 2: the option is empty"),
            ("heap,option\n0,0", "line 2: a heap must be from 1"),
            ("heap,option\n2.5,0", "line 2: the heap \"2.5\""),
            ("heap,option\n1,0\n#NAME?,0", "line 3: the heap"),
            ("heap;option\n7.000;2", "line 2: the heap \"7.000\""),
            ("heap,option\n7,2+x", "line 2: \"2+x\""),
            ("heap,option\n2000,\"1,234\"", "one heap or two"),
            ("1,\n2,1", "line 1: "),
            ("heap,option\n", "no heap"),
            ("0.77\n0.07\n", "no table"),
        ] {
            let message = read(text).unwrap_err();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
