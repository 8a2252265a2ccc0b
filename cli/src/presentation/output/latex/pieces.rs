//! A cell as TeX, in pieces between which a line may end.

use gamesweep_census::{Cell, ColumnType};

struct Piece {
    tex: String,
    /// In points, at least that in Computer Modern of 10 points.
    width: f64,
    /// Whether this is a good place to end a line.
    ends_word: bool,
}

pub struct Text {
    pieces: Vec<Piece>,
    is_math: bool,
}

fn text_piece(character: char) -> Piece {
    let tex = match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '|' => r"\textbar{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        _ if character.is_control() => " ".into(),
        _ => character.into(),
    };
    let width = match character {
        // TeX leaves more space after a comma or a full stop, if a space follows.
        'i' | 'l' | '\'' | '|' | '[' | ']' => 2.8,
        ' ' | '-' | 'f' | 'j' => 3.4,
        '.' | ',' | ';' | ':' | '(' | ')' | 'r' | 's' | 't' => 4.0,
        'c' | 'e' | 'z' => 4.5,
        '0'..='9' | 'a' | 'g' | 'o' | '*' | '/' | '{' | '}' | '^' | '~' | '\\' | '_' => 5.01,
        'm' | '#' | '%' => 8.4,
        'w' | '+' | '=' | '<' | '>' | '&' => 7.8,
        'a'..='z' => 5.6,
        'M' | 'W' => 10.3,
        _ => 7.9,
    };
    Piece { tex, width, ends_word: " ,|+;".contains(character) }
}

/// Braces make each sign an ordinary symbol, with no space around it.
fn value_piece(character: char) -> Piece {
    let (tex, width) = match character {
        '^' => (r"{\uparrow}".into(), 5.01),
        'v' => (r"{\downarrow}".into(), 5.01),
        '*' => (r"{\ast}".into(), 5.01),
        '-' | '+' | '<' | '>' | '=' => (format!("{{{character}}}"), 7.8),
        '|' => (r"\,|\,".into(), 6.2),
        ',' => (",".into(), 4.5),
        '0'..='9' | '/' | '{' | '}' => return text_piece(character),
        _ => {
            let piece = text_piece(character);
            return Piece { tex: format!("\\mbox{{{}}}", piece.tex), ..piece };
        }
    };
    Piece { tex, width, ends_word: ",|".contains(character) }
}

impl Text {
    pub fn title(column: &str) -> Self {
        Self { pieces: column.replace('_', " ").chars().map(text_piece).collect(), is_math: false }
    }

    pub fn of(cell: &Cell, holds: ColumnType) -> Self {
        let text = cell.to_string();
        let is_math = matches!(holds, ColumnType::Value | ColumnType::Fraction)
            || matches!(cell, Cell::Integer(..0));
        let is_genus = |it: char| it.is_ascii_digit() || "^(),".contains(it);
        match text.split_once('^') {
            Some((grundy, misere)) if holds == ColumnType::Genus && text.chars().all(is_genus) => {
                let width = 5.01 * grundy.len() as f64 + 4.0 * misere.len() as f64 + 1.0;
                let tex = format!("{grundy}^{{{misere}}}");
                Self { pieces: vec![Piece { tex, width, ends_word: true }], is_math: true }
            }
            _ => {
                let piece = if is_math { value_piece } else { text_piece };
                Self { pieces: text.chars().map(piece).collect(), is_math }
            }
        }
    }

    pub fn width(&self) -> f64 {
        width(&self.pieces)
    }

    pub fn widest_word(&self) -> f64 {
        self.pieces.split_inclusive(|piece| piece.ends_word).map(width).fold(0.0, f64::max)
    }

    pub fn wrapped(&self, most: f64) -> Vec<String> {
        let (mut lines, mut rest) = (Vec::new(), &self.pieces[..]);
        while !rest.is_empty() {
            let mut used = 0.0;
            let fits = |piece: &&Piece| {
                used += piece.width;
                used <= most + 1e-6
            };
            let mut length = rest.iter().take_while(fits).count().max(1);
            if length < rest.len() {
                length = rest[..length]
                    .iter()
                    .rposition(|it| it.ends_word)
                    .map_or(length, |last| last + 1);
            }
            let tex = String::from_iter(rest[..length].iter().map(|piece| piece.tex.as_str()));
            // Two hyphens would be a dash.
            let tex = tex.trim_end().replace("--", "-{}-{}");
            lines.push(if self.is_math { format!("${tex}$") } else { tex });
            rest = &rest[length..];
        }
        lines
    }
}

fn width(pieces: &[Piece]) -> f64 {
    pieces.iter().map(|piece| piece.width).sum()
}

#[test]
fn text_stays_text_and_values_are_mathematics() {
    let tex = |text: &str, holds| Text::of(&text.into(), holds).wrapped(1000.0).concat();
    assert_eq!(tex(r"{0|*}_\a 5%", ColumnType::Text), r"\{0\textbar{}*\}\_\textbackslash{}a 5\%");
    assert_eq!(tex("{^*|-1/2}", ColumnType::Value), r"$\{{\uparrow}{\ast}\,|\,{-}1/2\}$");
    assert_eq!(tex("3^1431", ColumnType::Genus), "$3^{1431}$");
    assert_eq!(Text::of(&"12 345 6789".into(), ColumnType::List).wrapped(36.0), ["12 345", "6789"]);
}
