//! The heap games of a sweep that takes many.

use clap::Args;
use gamesweep_shared::octal::Game;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::input::list_file::ListFile;
use crate::input::list_header::GAMES;
use crate::input::rules_file::RulesFile;

#[derive(Args)]
pub struct Games {
    /// Codes such as 0.137, 4.7, 0.3F or '0.[3]', 'subtract(1,3,4)', or names such as dawson
    #[arg(value_name = "GAME", required_unless_present_any = ["from", "digits", "rules"])]
    games: Vec<String>,
    #[command(flatten)]
    file: ListFile,
    #[command(flatten)]
    table: RulesFile,
    /// Take every octal code 0.d1...dN instead
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    digits: Option<u64>,
}

impl Games {
    /// An object, to which a census adds its own.
    pub fn parameters(&self) -> Result<Value, Failure> {
        let games = self.file.items(&self.games, GAMES, str::parse::<Game>)?;
        let games =
            Vec::from_iter(games.into_iter().chain(self.table.game()?).map(|it| it.to_string()));
        Ok(json!({"games": games, "digits": self.digits}))
    }
}
