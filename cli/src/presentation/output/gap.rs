//! All tables as one record of the computer algebra system GAP, laid out as in JSON.

use std::io::{self, Write};

use gamesweep_census::Row;
use serde_json::{Map, Value};

use super::json;
use super::printer::{Heading, Printer};

/// The cells of this column are lists of numbers, and GAP gets them as lists.
const NUMBERS: &str = "products";

pub struct Gap<W> {
    to: W,
    columns: Option<Vec<String>>,
}

impl<W: Write> Gap<W> {
    pub fn new(to: W) -> Self {
        Self { to, columns: None }
    }

    fn end_table(&mut self) -> io::Result<()> {
        match self.columns {
            None => writeln!(self.to, "gamesweep := rec(\n  tables := rec("),
            Some(_) => writeln!(self.to, "    ],"),
        }
    }
}

fn string(text: &str) -> String {
    let escape = |symbol: char| match symbol {
        '"' | '\\' => format!("\\{symbol}"),
        _ if symbol.is_ascii_control() => format!("\\{:03o}", u32::from(symbol)),
        _ => symbol.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// The name is quoted, since it may hold a hyphen or be a keyword.
fn field((name, value): (&String, &Value)) -> String {
    format!("({}) := {}", string(name), expression(value))
}

fn expression(value: &Value) -> String {
    match value {
        Value::Null => "fail".into(),
        Value::Bool(truth) => truth.to_string(),
        Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            // GAP takes a number for a float only if it has a point.
            Some(real) if real.fract() == 0.0 => format!("{real:.1}"),
            Some(real) => real.to_string(),
            None => number.to_string(),
        },
        Value::String(text) => string(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(expression).collect::<Vec<_>>().join(","))
        }
        Value::Object(fields) => {
            format!("rec({})", fields.iter().map(field).collect::<Vec<_>>().join(", "))
        }
    }
}

fn numbers(value: &Value) -> Option<Value> {
    value.as_str()?.split(' ').map(|number| number.parse::<u64>().ok()).collect()
}

impl<W: Write> Printer for Gap<W> {
    fn begin_table(&mut self, Heading { name, columns, .. }: &Heading) -> io::Result<()> {
        self.end_table()?;
        self.columns = Some(columns.to_vec());
        writeln!(self.to, "    ({}) := [", string(name))
    }

    fn row(&mut self, row: Row) -> io::Result<()> {
        let cells = self.columns.iter().flatten().cloned().zip(row.into_iter().map(json::value));
        let mut fields: Map<String, Value> = cells.collect();
        if let Some(list) = fields.get(NUMBERS).and_then(numbers) {
            fields[NUMBERS] = list;
        }
        writeln!(self.to, "      {},", expression(&fields.into()))
    }

    fn finish(&mut self, citation: Map<String, Value>) -> io::Result<()> {
        self.end_table()?;
        write!(self.to, "  )")?;
        citation.iter().try_for_each(|entry| write!(self.to, ",\n  {}", field(entry)))?;
        writeln!(self.to, "\n);")?;
        self.to.flush()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_stays_text_and_floats_have_a_point() {
        let value = json!({"a-b": ["\"); QUIT; #\\\n", null, true, -3, 1.0, 1e-7]});
        let expected = r#"rec(("a-b") := ["\"); QUIT; #\\\012",fail,true,-3,1.0,0.0000001])"#;
        assert_eq!(expression(&value), expected);
    }
}
