//! One table for LaTeX, within the text of an A4 `article`. It needs `booktabs` and `longtable`.

mod layout;
mod pieces;

use std::io::{self, Write};

use gamesweep_census::{Cell, ColumnType, Row};
use serde_json::{Map, Value};

use self::layout::{Layout, Part};
use self::pieces::Text;
use super::printer::{Heading, Printer};

/// A table of more lines may not fit on a page.
const LINES_ON_A_PAGE: usize = 40;

/// Holds the whole table, since any row may be the widest.
pub struct Latex<W> {
    to: W,
    heading: Heading,
    rows: Vec<Row>,
}

impl<W: Write> Latex<W> {
    pub fn new(to: W) -> Self {
        Self { to, heading: Heading::default(), rows: Vec::new() }
    }

    fn text(&self, row: &Row, column: usize) -> Text {
        Text::of(&row[column], self.heading.types[column])
    }

    /// A cell that is too wide goes on in further lines, between which a page may end.
    fn lines(part: &Part, text: impl Fn(usize) -> Text) -> Vec<String> {
        let cells = Vec::from_iter(part.iter().map(|&(column, width)| text(column).wrapped(width)));
        let line = |place| {
            let cells = cells.iter().map(|lines| lines.get(place).map_or("", String::as_str));
            let line = Vec::from_iter(cells).join(" & ");
            // The command that ends the line before would take any of these for its own argument.
            let guard = if line.starts_with(['*', '[', '(']) { "{}" } else { "" };
            format!("{guard}{line} \\\\\n")
        };
        (0..cells.iter().map(Vec::len).max().unwrap_or(0).max(1)).map(line).collect()
    }

    fn print_part(&mut self, part: &Part) -> io::Result<()> {
        let is_numeric = |column: usize| {
            matches!(
                self.heading.types[column],
                ColumnType::Count | ColumnType::Integer | ColumnType::Real
            )
        };
        let sides =
            String::from_iter(part.iter().map(|it| if is_numeric(it.0) { 'r' } else { 'l' }));
        let header =
            Self::lines(part, |column| Text::title(&self.heading.columns[column])).concat();
        let rows =
            self.rows.iter().flat_map(|row| Self::lines(part, |column| self.text(row, column)));
        let body = Vec::from_iter(rows);
        let (environment, start, after_header) = match body.len() {
            ..=LINES_ON_A_PAGE => ("tabular", "\\noindent", ""),
            _ => ("longtable", "", "\\endhead\n"),
        };
        writeln!(self.to, "{start}\\begin{{{environment}}}{{@{{}}{sides}@{{}}}}")?;
        write!(self.to, "\\toprule\n{header}\\midrule\n{after_header}{}", body.concat())?;
        writeln!(self.to, "\\bottomrule\n\\end{{{environment}}}")
    }
}

impl<W: Write> Printer for Latex<W> {
    fn begin_table(&mut self, heading: &Heading) -> io::Result<()> {
        self.heading = heading.clone();
        Ok(())
    }

    fn row(&mut self, row: Row) -> io::Result<()> {
        self.rows.push(row);
        Ok(())
    }

    fn finish(&mut self, _: Map<String, Value>) -> io::Result<()> {
        let measure = |(column, title): (usize, &String)| {
            let widest =
                self.rows.iter().map(|row| self.text(row, column).width()).fold(0.0, f64::max);
            let is_number = self
                .rows
                .iter()
                .any(|row| matches!(row[column], Cell::Count(_) | Cell::Integer(_)));
            layout::Column { title: Text::title(title).widest_word(), widest, is_number }
        };
        let columns = Vec::from_iter(self.heading.columns.iter().enumerate().map(measure));
        let Layout { size, parts } = Layout::new(&columns, key_columns(&self.rows));
        writeln!(self.to, "% Needs \\usepackage{{booktabs,longtable}}")?;
        let (size, gap) = (size.command, size.gap);
        writeln!(self.to, "\\begingroup{size}\\setlength{{\\tabcolsep}}{{{}pt}}", gap / 2.0)?;
        for (place, part) in parts.iter().enumerate() {
            if place > 0 {
                writeln!(self.to, "\\par\\bigskip")?;
            }
            self.print_part(part)?;
        }
        writeln!(self.to, "\\par\\endgroup")?;
        self.to.flush()
    }
}

/// How many of the first columns tell the rows apart, up to three.
fn key_columns(rows: &[Row]) -> usize {
    let are_keys = |&count: &usize| {
        let mut seen = std::collections::HashSet::new();
        rows.iter()
            .all(|row| seen.insert(Vec::from_iter(row.iter().take(count).map(Cell::to_string))))
    };
    (1..3).find(are_keys).unwrap_or(3)
}
