//! The games of a sweep: a list, or every octal code of some length.

use std::collections::HashSet;

use gamesweep_shared::octal::Game;
use serde_json::{Value, json};

use crate::contract::*;

const MAX_DIGITS: u64 = 5;
const MAX_GAMES: usize = 1 << (3 * MAX_DIGITS);

pub struct GameList {
    /// Each once.
    pub games: Vec<Game>,
    digits: Option<u64>,
}

impl GameList {
    /// The rules of each game must reach heap `to`.
    pub fn new(texts: Vec<String>, digits: Option<u64>, to: u64) -> Result<Self, BadParameters> {
        let refuse = |cause: String| {
            bad(format!("{cause}. For example: kayles 0.156 --to 10000, or --digits 2 --to 200"))
        };
        let texts = match digits {
            None => texts,
            Some(_) if !texts.is_empty() => {
                return Err(refuse("give games or --digits, not both".into()));
            }
            Some(digits @ 1..=MAX_DIGITS) => {
                let width = digits as usize;
                (0..1 << (3 * width)).map(|code| format!("0.{code:0width$o}")).collect()
            }
            Some(digits) => {
                return Err(refuse(format!(
                    "--digits must be from 1 to {MAX_DIGITS}, not {digits}"
                )));
            }
        };
        let (mut games, mut seen) = (Vec::new(), HashSet::new());
        for text in &texts {
            let game = text.parse::<Game>().map_err(bad)?;
            game.check_heap(to).map_err(|error| bad(format!("{error}. Give a smaller --to")))?;
            games.extend(seen.insert(game.clone()).then_some(game));
        }
        if !(1..=MAX_GAMES).contains(&games.len()) {
            return Err(refuse(format!(
                "a sweep takes 1 to {MAX_GAMES} games, not {}",
                games.len()
            )));
        }
        Ok(Self { games, digits })
    }

    /// An object, to which a census adds its own.
    pub fn parameters(&self) -> Value {
        match self.digits {
            Some(digits) => json!({"digits": digits}),
            None => json!({"games": texts(&self.games)}),
        }
    }

    pub fn arguments(&self) -> Vec<String> {
        if self.digits.is_some() { flag("--digits", self.digits) } else { texts(&self.games) }
    }
}
