//! Boards and sums of boards, and how people spell them.

use std::fmt::{self, Write};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::ParseError;

/// The most cells of a board, free or taken.
pub const MAX_CELLS: usize = 128;
/// The most boards in a sum.
pub const MAX_COMPONENTS: usize = 1000;

/// A grid of at most 128 cells, each free or taken, as it was typed: it is never turned or cropped.
///
/// It is written as rows by columns (`3x4`), or row by row (`..#|...`: `.` is free, `#` taken).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    rows: u8,
    columns: u8,
    free: u128,
}

impl Board {
    /// Bit `row * columns + column` of `free` is that cell. The size must be within the limit.
    pub(crate) fn new(rows: usize, columns: usize, free: u128) -> Self {
        assert!((1..=MAX_CELLS).contains(&(rows * columns)));
        let free = free & u128::MAX >> (MAX_CELLS - rows * columns);
        Self { rows: rows as u8, columns: columns as u8, free }
    }

    /// One board, or all that a range such as `3x4..9` or `2..4x2..5` names, both ends included.
    pub fn range(text: &str) -> Result<Vec<Self>, ParseError> {
        let example = "3x4 (rows by columns), or \"..#|...\" (. is free, # is taken)";
        read(text).map_err(|cause| ParseError::new(text, ["a board", example], cause))
    }

    /// The same board with one more cell taken.
    pub(crate) fn without(self, (row, column): (usize, usize)) -> Self {
        Self { free: self.free & !(1 << (row * self.columns() + column)), ..self }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows.into()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns.into()
    }

    /// Whether a cell lies on the board and is free. Rows and columns count from 0.
    pub fn is_free(&self, row: usize, column: usize) -> bool {
        row < self.rows()
            && column < self.columns()
            && self.free >> (row * self.columns() + column) & 1 == 1
    }

    /// The number of free cells.
    pub fn free_cells(&self) -> usize {
        self.free.count_ones() as usize
    }
}

fn read(text: &str) -> Result<Vec<Board>, String> {
    // Word processors and spreadsheets turn three dots into an ellipsis.
    let text = text.trim().replace('…', "...");
    match text.chars().next() {
        None => Err("it is empty".into()),
        Some('.' | '#' | '|') => Ok(vec![read_grid(&text)?]),
        Some(_) if text.contains('+') => Err("it is a sum, and one board is wanted here".into()),
        Some(_) if text.contains('|') => Ok(vec![read_grid(&text)?]),
        Some(_) => read_rectangles(&text),
    }
}

fn check_size(rows: usize, columns: usize) -> Result<(), String> {
    match rows as u128 * columns as u128 {
        0 => Err("a board needs at least one row and one column".into()),
        cells if cells > MAX_CELLS as u128 => Err(format!(
            "{rows} rows of {columns} make {cells} cells, and the limit is {MAX_CELLS}"
        )),
        _ => Ok(()),
    }
}

fn read_grid(text: &str) -> Result<Board, String> {
    let text = text.strip_prefix('|').unwrap_or(text);
    let text = text.strip_suffix('|').unwrap_or(text);
    let rows: Vec<&str> = text.split(['|', '\n']).map(str::trim).collect();
    if let Some(other) = rows.iter().flat_map(|row| row.chars()).find(|cell| !".#".contains(*cell))
    {
        return Err(format!("{other:?} is neither . nor #"));
    }
    let columns = rows[0].len();
    if let Some(index) = rows.iter().position(|row| row.len() != columns) {
        let (number, length) = (index + 1, rows[index].len());
        return Err(format!(
            "the grid is ragged: row 1 has length {columns}, but row {number} has length {length}"
        ));
    }
    check_size(rows.len(), columns)?;
    let cells = rows.iter().flat_map(|row| row.bytes()).rev();
    let free = cells.fold(0, |free, cell| free << 1 | u128::from(cell == b'.'));
    Ok(Board::new(rows.len(), columns, free))
}

fn read_rectangles(text: &str) -> Result<Vec<Board>, String> {
    let sides: Vec<&str> = text.split(['x', 'X', '×', '✕', '⨯', '*']).collect();
    let [rows, columns] = sides[..] else {
        return Err("it needs two numbers with one x between them".into());
    };
    let (rows, columns) = (read_side(rows)?, read_side(columns)?);
    check_size(*rows.start(), *columns.start())?;
    check_size(*rows.end(), *columns.end())?;
    let row_of_boards = |rows| columns.clone().map(move |columns| Board::new(rows, columns, !0));
    Ok(rows.flat_map(row_of_boards).collect())
}

fn read_side(text: &str) -> Result<RangeInclusive<usize>, String> {
    let number = |text: &str| match text.trim() {
        "" => Err("a number is missing".to_owned()),
        digits if digits.bytes().all(|digit| digit.is_ascii_digit()) => digits
            .parse::<usize>()
            .map_err(|_| format!("{digits} is too large: the limit is {MAX_CELLS} cells")),
        other => Err(format!("{other:?} is not a positive whole number")),
    };
    let ends = ["...", "..=", ".."].iter().find_map(|dots| text.split_once(dots));
    let (first, last) = ends.unwrap_or((text, text));
    let (first, last) = (number(first)?, number(last)?);
    if first > last {
        return Err(format!("the range {first}..{last} runs backwards"));
    }
    Ok(first..=last)
}

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match Self::range(text)?[..] {
            [board] => Ok(board),
            _ => {
                let cause = "it is a range, and one board is wanted here".into();
                Err(ParseError::new(text, ["a board", "3x4"], cause))
            }
        }
    }
}

/// `3x4` if every cell is free, and the grid otherwise.
impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.free_cells() == self.rows() * self.columns() {
            return write!(formatter, "{}x{}", self.rows, self.columns);
        }
        for row in 0..self.rows() {
            if row > 0 {
                formatter.write_char('|')?;
            }
            for column in 0..self.columns() {
                formatter.write_char(if self.is_free(row, column) { '.' } else { '#' })?;
            }
        }
        Ok(())
    }
}

/// One to 1,000 boards side by side, written `3x4+3x5`. A move is made on one of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum(Vec<Board>);

impl Sum {
    /// One sum, or a sum of one board for each that a range such as `3x4..9` names.
    pub fn range(text: &str) -> Result<Vec<Self>, ParseError> {
        match text.contains('+') {
            true => Ok(vec![text.parse()?]),
            false => Ok(Board::range(text)?.into_iter().map(Self::from).collect()),
        }
    }

    /// The boards, in the order in which they were typed.
    pub fn boards(&self) -> &[Board] {
        &self.0
    }
}

impl From<Board> for Sum {
    fn from(board: Board) -> Self {
        Self(vec![board])
    }
}

impl FromStr for Sum {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if !text.contains('+') {
            return text.parse::<Board>().map(Self::from);
        }
        let wanted = ["a sum of boards", "3x4+3x5, or \"2x3+..#|...\""];
        let error = |cause| ParseError::new(text, wanted, cause);
        let count = text.split('+').count();
        if count > MAX_COMPONENTS {
            return Err(error(format!("it has {count} boards, and the limit is {MAX_COMPONENTS}")));
        }
        let board = |term: &str| match term.trim() {
            "" => Err(error("a + needs a board on each side".into())),
            term => (term.parse::<Board>())
                .map_err(|ParseError { cause, .. }| error(format!("in {term:?}, {cause}"))),
        };
        text.split('+').map(board).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let boards: Vec<String> = self.0.iter().map(Board::to_string).collect();
        formatter.write_str(&boards.join("+"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(text: &str) -> String {
        Sum(Board::range(text).unwrap()).to_string()
    }

    #[test]
    fn every_spelling_names_the_same_board() {
        for text in ["3x4", "3X4", "3×4", " 3 x 4 ", "03x04", "....|....|....", "|….| …. |….|"]
        {
            assert_eq!(range(text), "3x4", "{text}");
        }
        assert_eq!(range("..#|..."), "..#|...");
        assert_eq!(range("#.\r\n.."), "#.|..");
        assert_eq!(range("3x4..6"), "3x4+3x5+3x6");
        assert_eq!(range("1..2 x 2..3"), "1x2+1x3+2x2+2x3");
        assert_eq!(range("1x128"), "1x128");
        assert_eq!(" 3×4 + #.|..".parse::<Sum>().unwrap().to_string(), "3x4+#.|..");
    }

    #[test]
    fn a_refusal_quotes_the_input_and_gives_the_cause() {
        for (text, cause) in [
            ("0x4", "at least one row"),
            ("12x13", "156 cells, and the limit is 128"),
            ("...|..", "row 1 has length 3, but row 2 has length 2"),
            ("..o|...", "'o' is neither"),
            ("3x9..4", "backwards"),
            ("3x4..9", "is a range"),
            ("3x", "missing"),
            ("-3x4", "not a positive whole number"),
            ("3x4x5", "one x"),
            ("99999999999999999999999x1", "too large"),
            ("|", "at least one row"),
            ("", "empty"),
            ("3x4+", "each side"),
            ("3x4+0x2", "in \"0x2\", a board needs"),
        ] {
            let message = text.parse::<Sum>().unwrap_err().to_string();
            assert!(message.starts_with(&format!("{text:?}")), "{message}");
            assert!(message.contains(cause) && message.contains("For example"), "{message}");
        }
    }
}
