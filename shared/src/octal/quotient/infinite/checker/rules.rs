//! The options of a heap. An octal code is read here, and not by the code that the search uses.

use crate::octal::rules::Game;

pub struct Rules<'a> {
    game: &'a Game,
    /// From the one before the point on.
    octal_digits: Option<Vec<u32>>,
}

impl<'a> Rules<'a> {
    pub fn new(game: &'a Game) -> Self {
        let code = game.to_string().replace('.', "");
        Self { game, octal_digits: code.chars().map(|digit| digit.to_digit(8)).collect() }
    }

    pub fn has_move(&self, heap: u64) -> bool {
        self.options(heap).next().is_some()
    }

    /// Each as the heaps that it leaves, ascending.
    pub fn options(&self, heap: u64) -> Box<dyn Iterator<Item = Vec<u64>> + '_> {
        let Some(digits) = &self.octal_digits else {
            return Box::new(self.game.options(heap).map(|parts| parts.to_vec()));
        };
        Box::new((0..=heap).rev().zip(digits).flat_map(|(left, digit)| {
            let none = (digit & 1 != 0 && left == 0).then(Vec::new);
            let one = (digit & 2 != 0 && left > 0).then(|| vec![left]);
            let smaller = 1..=if digit & 4 != 0 { left / 2 } else { 0 };
            none.into_iter().chain(one).chain(smaller.map(move |it| vec![it, left - it]))
        }))
    }
}
