//! Tables, as a census gives them.

use super::ReadError;

/// A table's name and columns are promised to users.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    pub name: &'static str,
    pub columns: &'static [&'static str],
    /// Computed and printed only when `--table` names it.
    pub on_request: bool,
}

/// One value. A list is text, separated by spaces.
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

macro_rules! cell_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

cell_from!(bool => Truth, u32 => Count, u64 => Count, i64 => Integer, f64 => Real);
cell_from!(String => Text, &str => Text);

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unknown, Into::into)
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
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
