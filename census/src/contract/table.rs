//! Tables, as a census declares and fills them.

use std::fmt;

use super::{Outputs, ReadError};

/// A table of the census `C`.
pub struct Table<C> {
    pub schema: Schema,
    pub rows: ReadRows<C>,
}

/// Gives the rows whose stages are finished. It runs in the coordinator, so it must be quick.
type ReadRows<C> = fn(&C, &dyn Outputs, &mut RowSink) -> Result<(), ReadError>;

/// A table's name and columns, which are promised to users.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schema {
    pub name: &'static str,
    pub columns: &'static [Column],
    pub on_request: bool,
    pub for_the_plot: bool,
}

impl Schema {
    /// The one that is drawn, of a census's tables.
    pub fn plotted(tables: &[Self]) -> Self {
        *tables.iter().find(|table| table.for_the_plot).unwrap_or(&tables[0])
    }

    pub fn admits(&self, row: &Row) -> bool {
        row.len() == self.columns.len()
            && self.columns.iter().zip(row).all(|(column, cell)| column.holds.admits(cell))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: &'static str,
    pub holds: ColumnType,
}

/// What the cells of a column mean. Any cell may also be [`Cell::Unknown`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    /// A natural number. Past 64 bits it is given as its digits.
    Count,
    Integer,
    Real,
    Truth,
    /// The value of a partizan game, in braces. People are shown it as CGSuite writes it.
    Value,
    /// Such as `-3/4`, or `2`.
    Fraction,
    /// Conway's genus of a heap, such as `3^1431`.
    Genus,
    /// Items with spaces between them.
    List,
    /// A position or a game, in a spelling that gamesweep reads.
    Position,
    Text,
}

impl ColumnType {
    fn admits(self, cell: &Cell) -> bool {
        match (self, cell) {
            (Self::Count, Cell::Text(digits)) => digits.bytes().all(|it| it.is_ascii_digit()),
            (_, Cell::Unknown)
            | (Self::Count, Cell::Count(_))
            | (Self::Integer, Cell::Integer(_))
            | (Self::Real, Cell::Real(_))
            | (Self::Truth, Cell::Truth(_))
            | (Self::Fraction | Self::Genus, Cell::Text(_))
            | (Self::Value | Self::List | Self::Position | Self::Text, Cell::Text(_)) => true,
            _ => false,
        }
    }
}

/// Declares each table by its name, its columns and the function that reads its rows:
/// `tables! { "boards" (board: Position, value: Value) => boards, }`.
///
/// With `on_request` after its name, a table is computed and printed only when `--table` names it.
///
/// So is one marked `for_the_plot`, which the census draws instead of its first.
#[macro_export]
macro_rules! tables {
    ($($name:literal $($mark:ident)? ($($columns:tt)+) => $rows:expr,)+) => {
        &[$($crate::table!($name $($mark)? ($($columns)+) => $rows)),+]
    };
}

/// One table, as in [`tables!`].
#[macro_export]
macro_rules! table {
    (@is_plotted on_request) => { false };
    (@is_plotted for_the_plot) => { true };
    ($name:literal $($mark:ident)? ($($column:ident: $holds:ident),+ $(,)?) => $rows:expr) => {
        $crate::Table {
            schema: $crate::Schema {
                name: $name,
                columns: &[$($crate::Column {
                    name: stringify!($column),
                    holds: $crate::ColumnType::$holds,
                }),+],
                on_request: !concat!($(stringify!($mark))?).is_empty(),
                for_the_plot: false $(|| $crate::table!(@is_plotted $mark))?,
            },
            rows: $rows,
        }
    };
}

/// Makes a [`Row`] of anything that converts to cells.
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::Cell::from($cell)),*] };
}

pub use {row, table, tables};

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Unknown,
    Truth(bool),
    Count(u64),
    Integer(i64),
    /// Derived from exact outputs when the table is read, and rounded by the census.
    Real(f64),
    Text(String),
}

pub type Row = Vec<Cell>;

/// Takes a table's rows one by one, so that none need be held whole.
pub type RowSink<'a> = dyn FnMut(Row) -> Result<(), ReadError> + 'a;

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn list(items: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::Text(Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(" "))
    }

    /// A count of any size, with every digit.
    pub fn count(count: impl TryInto<u64> + ToString + Copy) -> Self {
        count.try_into().map_or_else(|_| Self::text(count), Self::Count)
    }
}

macro_rules! cell_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

cell_from!(bool => Truth, u16 => Count, u32 => Count, u64 => Count, i64 => Integer, f64 => Real);
cell_from!(String => Text, &str => Text);

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unknown, Into::into)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => Ok(()),
            Self::Truth(value) => value.fmt(formatter),
            Self::Count(value) => value.fmt(formatter),
            Self::Integer(value) => value.fmt(formatter),
            Self::Real(value) => value.fmt(formatter),
            Self::Text(value) => value.fmt(formatter),
        }
    }
}

#[test]
fn counts_above_64_bits_keep_every_digit() {
    assert_eq!(Cell::count(1u128 << 70), Cell::text("1180591620717411303424"));
}
