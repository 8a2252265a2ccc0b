//! The `sylver-positions` census: who wins some positions of Sylver Coinage, and with which moves.
//!
//! Each position is one joint stage. All of them share one table on each worker, and one topic.

mod stages;

use gamesweep_shared::budget::Budget;
use gamesweep_shared::semigroup::Semigroup;
use gamesweep_shared::sylver::joint::Root;
use gamesweep_shared::sylver::winning_moves;
use serde::Deserialize;
use serde_json::{Value, json};

use self::stages::{Winners, WinnersStrategy};
use crate::certificate::{CERTIFICATES, Certificate};
use crate::contract::plot::*;
use crate::contract::*;

pub struct SylverPositions {
    positions: Vec<Semigroup>,
    first: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    positions: Vec<String>,
    #[serde(default)]
    first: bool,
}

fn spelled(position: &Semigroup) -> String {
    texts(position.minimal_generators()).join(",")
}

impl Census for SylverPositions {
    const NAME: &str = "sylver-positions";
    const KINDS: &[Kind] = &[Kind::folded::<Winners>(), Kind::folded::<WinnersStrategy>()];
    const TABLES: &[Table<Self>] = tables! {
        "positions" (position: Position, genus: Count, frobenius: Count, outcome: Text, winning_moves: List)
            => positions,
        "certificates" on_request (position: Position, certificate: Text) => certificates,
    };
    type Parameters = Parameters;

    fn new(Parameters { positions, first }: Parameters) -> Result<Self, BadParameters> {
        if !(1..=MAX_LISTED_BOARDS).contains(&positions.len()) {
            return Err(bad(format!(
                "name from 1 to {MAX_LISTED_BOARDS} positions. For example: 5,7 16,19"
            )));
        }
        let read = |text: &String| {
            let position: Semigroup = text.parse().map_err(bad)?;
            let refuse = |cause| bad(format!("cannot solve {text:?}: {cause}. For example: 5,7"));
            Root::new(&position).map(|_| position).map_err(refuse)
        };
        Ok(Self { positions: positions.iter().map(read).collect::<Result<_, _>>()?, first })
    }

    fn parameters(&self) -> Value {
        json!({"positions": Vec::from_iter(self.positions.iter().map(spelled)), "first": self.first})
    }

    fn arguments(&self) -> Vec<String> {
        self.positions.iter().map(spelled).chain(self.first.then(|| "--first".into())).collect()
    }

    fn smaller(&self) -> &'static str {
        "smaller positions"
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        // What the smaller ones learn serves the larger.
        let mut positions = Vec::from_iter(&self.positions);
        positions.sort_by_cached_key(|position| position.genus());
        for position in positions {
            let (winners, cost) =
                (Winners::of(position, self.first), (position.genus() as f64).powi(8));
            plan.want(winners.stage(), cost);
            if plan.is_requested(CERTIFICATES) {
                plan.want(winners.strategy(), cost);
            }
        }
        Ok(())
    }

    fn plot(&self, rows: &[Record]) -> Plot {
        let dots = |outcome, colour| {
            let rows =
                Vec::from_iter(rows.iter().copied().filter(|row| row.text("outcome") == outcome));
            Mark::Dots.series(outcome, colour, points(&rows, "genus", "frobenius"))
        };
        let (x, y) = (("genus", Spacing::Even), ("Frobenius number", Spacing::Even));
        let series = vec![dots("N", BLUE), dots("P", RED)];
        let chart = Part::Chart(Chart { x, y, height: 300.0, series, marked: None });
        Plot::new("Sylver Coinage", "The player to move loses in a P-position", vec![chart])
    }

    fn self_test() -> SelfTest {
        let budget = Budget::unlimited();
        let winners = winning_moves(&"7,9".parse()?, &budget)?.collect::<Result<Vec<_>, _>>()?;
        is_known("<7,9>", winners, [19, 24])
    }
}

/// The row of a position that is solved. `solve sylver` has the same.
pub fn row(position: &Semigroup, winners: &[u32]) -> Row {
    let outcome = if winners.is_empty() { "P" } else { "N" };
    let generators = Cell::list(position.minimal_generators());
    row![generators, position.genus(), position.frobenius(), outcome, Cell::list(winners)]
}

fn positions(
    sweep: &SylverPositions,
    from: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    for position in &sweep.positions {
        if let Some(winners) = from.folded::<Winners>(&Winners::of(position, sweep.first))? {
            sink(row(position, &winners))?;
        }
    }
    Ok(())
}

/// A row for each line of a certificate, since a whole one may be too long for a message.
fn certificates(
    sweep: &SylverPositions,
    from: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    for position in &sweep.positions {
        if let Some(strategy) =
            from.folded::<WinnersStrategy>(&Winners::of(position, sweep.first))?
        {
            let name = Cell::list(position.minimal_generators());
            let text = Certificate::SylverStrategy(strategy).in_lines();
            text.lines().try_for_each(|line| sink(row![name.clone(), line]))?;
        }
    }
    Ok(())
}
