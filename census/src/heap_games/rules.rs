//! How a table of rules gets to the workers.
//!
//! A table may fill megabytes, so keys hold only its name, which is a hash of it. The table itself
//! is the output of a stage, and the last input of every other stage that names it.

use gamesweep_shared::octal::Game;
use serde::{Deserialize, Serialize};

use crate::contract::*;

pub struct Rules;

#[derive(Serialize, Deserialize)]
pub struct Named {
    game: String,
}

stage_kind!(Rules(Named) = "heap-rules", version 1);

/// The table. The key decides it, through the hash, but it could not be worked out from that.
impl Advised for Rules {
    type Advice = String;
}

impl Concatenated for Rules {
    fn compute(_: &Named, _: Units, context: &Context) -> Result<Vec<u8>, ShardError> {
        Ok(context.advice.read::<Self>().into_bytes())
    }

    fn validate(named: &Named, _: Units, bytes: &[u8]) -> Result<(), Malformed> {
        let game = table(&named.game, bytes)?;
        require(game.to_string().as_bytes() == bytes, "the table is not in its shortest form")
    }
}

fn table(name: &str, bytes: &[u8]) -> Result<Game, Malformed> {
    let game: Game = str::from_utf8(bytes).map_err(malformed)?.parse().map_err(malformed)?;
    require(game.name() == name, format!("this is not the table {name}"))?;
    Ok(game)
}

/// The game that a stage's key names.
pub fn read_game(name: &str, context: &Context) -> Result<Game, ShardError> {
    match (name.parse(), context.inputs.last()) {
        (Ok(game), _) => Ok(game),
        (Err(_), Some(bytes)) => {
            let read = context
                .caches
                .share("heap rules", name, context.budget, || Ok(table(name, bytes)?))?;
            Ok(Game::clone(&read))
        }
        (Err(error), None) => Err(malformed(error).into()),
    }
}

/// Plans the tables among some games, and once they are stored, the stages that may name them.
pub fn plan_with_rules(
    games: &[Game],
    plan: &mut Plan,
    plan_the_rest: impl FnOnce(&mut Plan) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let (mut tables, mut are_stored) = (Vec::new(), true);
    for game in games.iter().filter(|game| game.last_heap().is_some()) {
        let mut stage =
            Stage::new::<Rules>(&Named { game: game.name() }, "table of rules".into(), 1);
        if !plan.outputs.contains(&stage.key) {
            stage.advice = Advice::of::<Rules>(&game.to_string());
        }
        tables.push((game.name(), stage.key.clone()));
        are_stored &= plan.want(stage, 0.0);
    }
    if !are_stored {
        plan.later(1.0);
        return Ok(());
    }
    plan_the_rest(plan)?;
    for (stage, _) in &mut plan.ready {
        let named = tables.iter().find(|(name, _)| stage.key.as_str().contains(name));
        stage.inputs.extend(named.map(|(_, key)| key.clone()));
    }
    Ok(())
}
