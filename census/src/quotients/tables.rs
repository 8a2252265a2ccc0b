//! The tables. Each has rows for the games that are finished.

use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::quotient::{
    Element, Ending, Family, Proof, QuotientCertificate, Relation, Solution, Step, Words,
};
use gamesweep_shared::octal::{Game, Heaps, Outcome};

use super::earlier::Finished;
use super::infinite::{InfiniteQuotient, Question};
use super::stage::{Found, GameQuotient};
use super::sweep::{Quotients, Source};
use crate::certificate::Certificate;
use crate::contract::*;

pub const TABLES: &[Table<Quotients>] = tables! {
    "summary" (
        game: Position, status: Text, heap: Count, order: Count, p_portion: Count, period: Count,
        preperiod: Count, next_order_at_least: Count,
    ) => summary,
    "steps" (game: Position, heap: Count, order: Count, p_portion: Count) => steps,
    "monoids" (game: Position, presentation: Text, p_set: List, pretending: List) => monoids,
    "families" (
        game: Position, heap: Count, step: Position, test: Position, test_step: Position,
    ) => families,
    "multiplication" on_request (
        game: Position, element: Count, word: Text, outcome: Text, products: List,
    ) => multiplication,
    "certificates" on_request (game: Position, certificate: Text) => certificates,
};

/// What is known of one game.
struct Known<'a> {
    game: &'a str,
    rules: &'a Game,
    /// The last quotient that was found.
    solution: &'a Solution,
    words: &'a Words<'a>,
    relations: &'a [Relation],
    /// That the next is infinite.
    proof: Option<Proof>,
}

fn for_each_game(
    sweep: &Quotients,
    outputs: &dyn Outputs,
    mut visit: impl FnMut(Known) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let games = sweep.attempts.iter().zip(&sweep.list.games);
    for ((own, rules), source) in games.zip(sweep.sources(outputs)?) {
        let Source::Stored(Finished { attempt, .. }, shift) = source else { continue };
        let Some(found) = outputs.folded::<GameQuotient>(&attempt)? else { continue };
        let Found { verdict, mut solution, relations } = found;
        let mut proof = match Question::after(&attempt, &verdict) {
            Some(question) => outputs.folded::<InfiniteQuotient>(&question)?.flatten(),
            None => None,
        };
        if let Some(shift) = shift {
            let shifted = shift.apply(solution, &Budget::unlimited());
            solution = shifted.map_err(|stop| ReadError::Failed(stop.to_string()))?;
            proof = proof.map(|proof| proof.shifted(shift.by));
        }
        let damaged =
            || ReadError::damaged(&StageKey::of::<GameQuotient>(&attempt), "it holds no monoid");
        let words = &Words::new(&solution.monoid).ok_or_else(damaged)?;
        let (game, solution, relations) = (&own.game, &solution, &relations);
        visit(Known { game, rules, solution, words, relations, proof })?;
    }
    Ok(())
}

fn summary(sweep: &Quotients, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    for_each_game(sweep, outputs, |Known { game, solution, proof, .. }| {
        if proof.is_some() {
            let start = row![game, "infinite", solution.heap() + 1];
            return sink([start, vec![Cell::Unknown; 5]].concat());
        }
        let (status, period, preperiod, floor) = match solution.ending {
            Ending::Solved { period, preperiod } => ("solved", Some(period), Some(preperiod), None),
            Ending::Reached => ("reached", None, None, None),
            Ending::Limit { next_order_at_least } => {
                ("limit", None, None, Some(next_order_at_least))
            }
        };
        let [order, p_portion] =
            [solution.monoid.order(), solution.monoid.p_portion()].map(Cell::count);
        sink(row![game, status, solution.heap(), order, p_portion, period, preperiod, floor])
    })
}

fn families(sweep: &Quotients, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    for_each_game(sweep, outputs, |Known { game, solution, proof, .. }| {
        let Some(Family { step, test, test_step }) = proof.map(|it| it.family) else {
            return Ok(());
        };
        let [step, test, test_step] =
            [step, test, test_step].map(|it| Cell::text(Heaps::from_iter(it)));
        sink(row![game, solution.heap() + 1, step, test, test_step])
    })
}

fn certificates(
    sweep: &Quotients,
    from: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    for_each_game(sweep, from, |Known { game, rules, solution, proof, .. }| {
        let certificate = QuotientCertificate::new(rules.to_string(), solution.clone(), proof);
        let json = serde_json::to_string(&Certificate::MisereQuotient(certificate));
        sink(row![game, json.expect("a certificate is plain data")])
    })
}

fn steps(sweep: &Quotients, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    for_each_game(sweep, outputs, |Known { game, solution, .. }| {
        let row = |&Step { heap, order, p_portion }: &Step| row![game, heap, order, p_portion];
        solution.steps.iter().map(row).try_for_each(&mut *sink)
    })
}

fn monoids(sweep: &Quotients, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    for_each_game(sweep, outputs, |Known { game, solution, words, relations, .. }| {
        let names =
            Vec::from_iter((0..solution.monoid.order()).map(|it| words.name(it as Element)));
        let p_set = names.iter().zip(&solution.monoid.is_p).filter(|it| *it.1).map(|it| it.0);
        let pretending = solution.values[1..].iter().map(|&element| &names[usize::from(element)]);
        sink(row![game, words.presentation(relations), Cell::list(p_set), Cell::list(pretending)])
    })
}

fn multiplication(
    sweep: &Quotients,
    from: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    // From 1, as GAP counts.
    let number = |element: Element| u64::from(element) + 1;
    for_each_game(sweep, from, |Known { game, solution, words, .. }| {
        (0..solution.monoid.order() as Element).try_for_each(|element| {
            let outcome = Cell::text(Outcome::p_if(solution.monoid.is_p[usize::from(element)]));
            let products = Cell::list(words.row(element).into_iter().map(number));
            sink(row![game, number(element), words.name(element), outcome, products])
        })
    })
}
