//! Graphs as CGSuite writes them.
//!
//! ```text
//! graph  = vertex tail {";" vertex tail}
//! tail   = {"-" vertex} ["(" tail {";" tail} ")"]     branches start at the vertex before them
//! vertex = ["." | "L" | "R"] [":" name]               vertices with one name are one vertex
//! name   = letter | "{" letters "}"
//! ```

use std::collections::HashMap;

use crate::grid::{Board, MAX_CELLS};
use crate::partizan::Side;
use crate::partizan::frame::{Cells, Frame, each};

/// Far more than the 8,128 edges that the most vertices can have.
const MAX_TEXT: usize = 1 << 17;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    pub vertices: Cells,
    /// For each bit of `vertices`.
    pub neighbours: Vec<Cells>,
    /// The vertices labelled `L`, and those labelled `R`.
    pub labelled: [Cells; 2],
    /// The text, with every vertex written and no spaces.
    pub text: String,
}

/// The free cells, each joined to those next to it.
impl From<Board> for Graph {
    fn from(board: Board) -> Self {
        let (frame, vertices) = Frame::of(&board);
        let neighbours = each(Cells::MAX).map(|cell| frame.neighbours(cell) & vertices).collect();
        Self { vertices, neighbours, labelled: [0; 2], text: board.to_string() }
    }
}

struct Reader<'a> {
    rest: &'a str,
    names: HashMap<&'a str, usize>,
    graph: Graph,
}

impl Graph {
    /// The error is the cause.
    pub fn read(text: &str) -> Result<Self, String> {
        let text: String = text.split_whitespace().collect::<String>().replace(['−', '–'], "-");
        if !(1..=MAX_TEXT).contains(&text.len()) {
            return Err(format!("a graph has 1 to {MAX_TEXT} characters, not {}", text.len()));
        }
        let mut reader = Reader { rest: &text, names: HashMap::new(), graph: Self::default() };
        reader.graph()?;
        Ok(reader.graph)
    }
}

impl<'a> Reader<'a> {
    fn graph(&mut self) -> Result<(), String> {
        // The vertices at which open branches start. There is no last vertex after a bracket.
        let (mut forks, mut last) = (Vec::new(), Some(self.vertex()?));
        while let Some(symbol) = self.rest.chars().next() {
            self.rest = &self.rest[symbol.len_utf8()..];
            self.graph.text.push(symbol);
            last = match (symbol, last, forks.last().copied()) {
                ('-', Some(from), _) => {
                    let to = self.vertex()?;
                    self.graph.neighbours[from] |= 1 << to;
                    self.graph.neighbours[to] |= 1 << from;
                    Some(to)
                }
                ('(', Some(fork), _) => Some(*forks.push_mut(fork)),
                (';', _, Some(fork)) => Some(fork),
                (';', _, None) => Some(self.vertex()?),
                (')', _, Some(_)) => forks.pop().and(None),
                (')', _, None) => return Err("a ) closes nothing".into()),
                (_, None, _) => return Err(format!("{symbol:?} follows a ), which ends a path")),
                _ => return Err(format!("{symbol:?} stands where -, ( or ; should be")),
            };
        }
        if forks.is_empty() { Ok(()) } else { Err("a ( is never closed".into()) }
    }

    fn take(&mut self, words: &[&str]) -> bool {
        let rest = words.iter().find_map(|word| self.rest.strip_prefix(word));
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    fn vertex(&mut self) -> Result<usize, String> {
        let spellings = [["L", "l", "{Left}"], ["R", "r", "{Right}"]];
        let label = Side::BOTH.into_iter().find(|&side| self.take(&spellings[side]));
        if label.is_none() {
            self.take(&["."]);
        }
        self.graph.text += label.map_or(".", |side| spellings[side][0]);
        let new = self.graph.neighbours.len();
        let vertex = self.name()?.map_or(new, |name| *self.names.entry(name).or_insert(new));
        if vertex == MAX_CELLS {
            return Err(format!("it has more than {MAX_CELLS} vertices"));
        }
        self.graph.neighbours.resize(new.max(vertex + 1), 0);
        self.graph.vertices |= 1 << vertex;
        if let Some(side) = label {
            self.graph.labelled[side] |= 1 << vertex;
        }
        match self.graph.labelled {
            [left, right] if left & right != 0 => Err("a vertex is both L and R".into()),
            _ => Ok(vertex),
        }
    }

    fn name(&mut self) -> Result<Option<&'a str>, String> {
        let Some(rest) = self.rest.strip_prefix(':') else { return Ok(None) };
        let split = match rest.strip_prefix('{') {
            Some(long) => long.split_once('}'),
            None => rest.split_at_checked(1),
        };
        let is_name = |name: &str| !name.is_empty() && name.chars().all(char::is_alphanumeric);
        let (name, rest) = split
            .filter(|(name, _)| is_name(name))
            .ok_or("a : needs a name after it, such as :A or :{root}")?;
        self.graph.text += &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        Ok(Some(name))
    }
}
