//! Of the games in a sweep that differ only by a shift of the heaps, one is solved for all.

use std::collections::HashMap;

use gamesweep_shared::octal::Game;
use gamesweep_shared::octal::quotient::{Shift, StandardForm};

/// The game that is solved for another, by its place in the sweep.
#[derive(Clone, Copy)]
pub struct Original {
    pub place: usize,
    pub shift: Shift,
}

/// For each game, the first of its kind among those with the smallest heaps, unless that is itself.
pub fn originals(games: &[Game]) -> Vec<Option<Original>> {
    let forms = Vec::from_iter(games.iter().map(StandardForm::of));
    let mut least: HashMap<&[u8], (u64, usize)> = HashMap::new();
    for (place, form) in forms.iter().enumerate() {
        if let Some(StandardForm { digits, shift }) = form {
            let known = least.entry(digits).or_insert((*shift, place));
            *known = (*shift, place).min(*known);
        }
    }
    let original = |own: usize| {
        let form = forms[own].as_ref()?;
        let (shift, place) = least[&form.digits[..]];
        let shift = Shift::new(&games[own], form.shift - shift)?;
        (place != own).then_some(Original { place, shift })
    };
    (0..games.len()).map(original).collect()
}
