//! Col, Clobber, and Toads and Frogs, played on the text of a grid with no components.

use std::collections::HashMap;

use gamesweep_shared::partizan::{Form, Side, Value, Values};

/// Rows with `|` between them. In Col, `x` and `o` are coloured cells and `#` is no cell.
pub type Text = Vec<u8>;
pub type Moves = fn(&Text, Side) -> Vec<Text>;

fn beside(text: &Text, cell: usize) -> impl Iterator<Item = usize> {
    let stride = text.iter().position(|&it| it == b'|').unwrap_or(text.len()) + 1;
    let cells = [cell.wrapping_sub(stride), cell.wrapping_sub(1), cell + 1, cell + stride];
    cells.into_iter().filter(|&cell| cell < text.len())
}

fn cells(text: &Text, symbol: u8) -> impl Iterator<Item = usize> {
    (0..text.len()).filter(move |&cell| text[cell] == symbol)
}

fn moved(text: &Text, from: usize, to: usize, piece: u8) -> Text {
    let mut after = text.clone();
    (after[from], after[to]) = (b'.', piece);
    after
}

pub fn col(text: &Text, side: Side) -> Vec<Text> {
    let own = b"xo"[side as usize];
    let open = cells(text, b'.').filter(|&cell| beside(text, cell).all(|it| text[it] != own));
    open.map(|cell| moved(text, cell, cell, own)).collect()
}

pub fn clobber(text: &Text, side: Side) -> Vec<Text> {
    let [own, other] = [side, side.other()].map(|side| b"xo"[side as usize]);
    let moves = cells(text, own).flat_map(|from| beside(text, from).map(move |to| (from, to)));
    moves
        .filter(|&(_, to)| text[to] == other)
        .map(|(from, to)| moved(text, from, to, own))
        .collect()
}

pub fn toads_and_frogs(text: &Text, side: Side) -> Vec<Text> {
    let patterns: [[&[u8]; 2]; 2] = [[b"t.", b"tf."], [b".f", b".tf"]];
    let moves = patterns[side].into_iter().flat_map(|pattern| {
        let starts = (0..text.len()).filter(move |&start| text[start..].starts_with(pattern));
        starts.map(|start| {
            let mut after = text.clone();
            after.swap(start, start + pattern.len() - 1);
            after
        })
    });
    moves.collect()
}

/// The form of every position that has been met.
pub struct Play(pub Moves, pub HashMap<Text, Form>);

impl Play {
    pub fn value(&mut self, values: &mut Values, text: &Text) -> Value {
        if !self.1.contains_key(text) {
            let [left, right]: [Vec<Value>; 2] = Side::BOTH
                .map(|side| self.0(text, side).iter().map(|it| self.value(values, it)).collect());
            self.1.insert(text.clone(), Form::new(&left, &right));
        }
        values.value(&self.1[text]).unwrap()
    }
}
